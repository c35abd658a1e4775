local edit = require('k8s_pillar_ls.edit')
local message = require('k8s_pillar_ls.message')
local view = require('k8s_pillar_ls.view')

local M = {}

local readers = {
  enabled = 'formulas since 12 March 2018',
  cnis = 'only formulas of 6 to 12 March 2018',
}

---@class k8s_pillar_ls.Plan
---@field files integer
---@field complete boolean
---@field summary string[]
---@field diff string
---@field edit k8s_pillar_ls.Edit

---@param plan k8s_pillar_ls.Plan
---@return string
local function text_of(plan)
  local lines = vim.list_extend(plan.files > 0 and { ':PillarApply applies this migration, and q closes it.', '' } or {}, plan.summary)
  return '# ' .. table.concat(lines, '\n'):gsub('\n', '\n# '):gsub('# \n', '#\n') .. '\n\n' .. plan.diff
end

---@param model k8s_pillar_ls.Model
---@param layout string
---@param root string
---@param plan k8s_pillar_ls.Plan
local function show(model, layout, root, plan)
  local buffer = view.open({ client_id = model.client.id, root = root }, '[migration]', 'diff', text_of(plan))
  vim.api.nvim_buf_create_user_command(buffer, 'PillarApply', function()
    -- The edit of the preview would garble a file that has changed since.
    model:execute('planMigration', layout, function(fresh)
      if not vim.api.nvim_buf_is_valid(buffer) then
        return -- The preview was closed, or an earlier :PillarApply has applied it.
      end
      if text_of(fresh) ~= text_of(plan) then
        show(model, layout, root, fresh)
        message.error('the model has changed since the preview, so nothing was applied; this is the new preview')
      elseif fresh.files == 0 then
        message.error('there is nothing to apply')
      elseif edit.apply(fresh.edit, model.client.offset_encoding) then
        vim.api.nvim_buf_delete(buffer, {})
        message.after_edit({ ('Migrated %d file%s.'):format(fresh.files, fresh.files == 1 and '' or 's') })
      end
    end)
  end, { desc = 'Apply the migration' })
end

---The server does not guess a layout.
---@param model k8s_pillar_ls.Model
---@param reason string
local function ask_for_layout(model, reason)
  message.warn(reason)
  vim.ui.select({ 'enabled', 'cnis' }, {
    prompt = 'Migrate to which network layout?',
    kind = 'k8s_pillar_ls.layout',
    format_item = function(layout)
      return layout .. ': ' .. readers[layout]
    end,
  }, function(layout)
    if layout then
      M.preview(model, layout)
    end
  end)
end

---@param model k8s_pillar_ls.Model
---@param layout string '' leaves the choice to the server
function M.preview(model, layout)
  model:execute('listNodes', nil, function(list)
    model:execute('planMigration', layout, function(plan)
      if plan.files == 0 and plan.complete then
        vim.notify('There is nothing to migrate.')
      else
        show(model, layout, list.root, plan)
      end
    end, function(reason)
      if layout == '' then
        ask_for_layout(model, reason)
      else
        message.error(reason)
      end
    end)
  end)
end

return M
