local Model = require('k8s_pillar_ls.model')
local nodes = require('k8s_pillar_ls.nodes')
local view = require('k8s_pillar_ls.view')

local M = {}

---@param model k8s_pillar_ls.Model
---@param node? string nil takes the pinned node, or asks the user
---@param prompt string
---@param action fun(shown: k8s_pillar_ls.View)
local function with_node(model, node, prompt, action)
  model:execute('listNodes', nil, function(list)
    local function take(name)
      action({ client_id = model.client.id, root = list.root, node = name })
    end
    local names = nodes.candidates(list)
    local obvious = node or #names == 1 and names[1] or vim.list_contains(names, list.pinned) and list.pinned
    if obvious then
      take(obvious)
    else
      nodes.pick(list, names, prompt, take)
    end
  end)
end

---@param model k8s_pillar_ls.Model
---@param shown k8s_pillar_ls.View
---@param on_result fun(rendered: { text: string })
---@param on_error? fun(text: string)
local function render(model, shown, on_result, on_error)
  model:execute(shown.file and 'renderDeployed' or 'renderNode', { shown.node, shown.file }, on_result, on_error)
end

---@param model k8s_pillar_ls.Model
---@param node? string nil takes the pinned node, or asks the user
function M.show(model, node)
  with_node(model, node, 'Show the pillar of which node?', function(shown)
    render(model, shown, function(rendered)
      view.open(shown, shown.node, 'yaml', rendered.text)
    end)
  end)
end

---@param model k8s_pillar_ls.Model
---@param node? string nil takes the pinned node, or asks the user
function M.show_deployed(model, node)
  with_node(model, node, 'Show a file of which node?', function(shown)
    model:execute('listDeployed', shown.node, function(list)
      if #list.files == 0 then
        return require('k8s_pillar_ls.message').error('the formulas make no file on ' .. shown.node)
      end
      vim.ui.select(list.files, { prompt = 'Show which file?', format_item = vim.fn.strtrans }, function(file)
        if file then
          shown.file = file
          render(model, shown, function(rendered)
            view.open(shown, shown.node .. ':' .. file, vim.filetype.match({ filename = file }) or '', rendered.text)
          end)
        end
      end)
    end)
  end)
end

---Renders the open pillars and deployed files of a model again.
---@param client vim.lsp.Client
---@param root string
function M.refresh(client, root)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local shown = vim.b[buffer].k8s_pillar_ls_view --[[@as k8s_pillar_ls.View?]]
    if shown and shown.node and shown.root == root then
      -- After a restart, the client is a new one.
      shown.client_id = client.id
      vim.b[buffer].k8s_pillar_ls_view = shown
      render(Model.new(client, root), shown, function(rendered)
        view.fill(buffer, rendered.text)
      end, function(reason)
        view.fill(buffer, '# Cannot render: ' .. reason)
      end)
    end
  end
end

return M
