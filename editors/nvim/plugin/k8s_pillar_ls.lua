if vim.g.loaded_k8s_pillar_ls or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_k8s_pillar_ls = true

---@param name string
---@param description string
---@param action string a function of the module k8s_pillar_ls
---@param choices? fun(): string[] what the optional argument may be
local function command(name, description, action, choices)
  vim.api.nvim_create_user_command(name, function(call)
    require('k8s_pillar_ls')[action](call.fargs[1])
  end, {
    desc = description,
    nargs = choices and '?' or 0,
    complete = choices and function(typed)
      return vim.tbl_filter(function(choice)
        return choice:find(typed, 1, true) ~= nil
      end, choices())
    end,
  })
end

local function node_names()
  return require('k8s_pillar_ls.nodes').names()
end

command('PillarPin', 'Show values for one node', 'pin', node_names)
command('PillarUnpin', 'Show values for all nodes', 'unpin')
command('PillarShow', "Show a node's rendered pillar", 'show', node_names)
command('PillarDeployed', 'Show a file that the formulas make for a node', 'deployed', node_names)
command('PillarMigrate', 'Preview the migration of the model', 'migrate', function()
  return { 'cnis', 'enabled' }
end)

local group = vim.api.nvim_create_augroup('k8s_pillar_ls', {})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = { 'yaml', 'salt', 'sls' },
  callback = function()
    require('k8s_pillar_ls.binary').warn_if_missing()
  end,
})

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufWritePost' }, {
  group = group,
  -- By then the buffer has its file type.
  callback = vim.schedule_wrap(function(event)
    require('k8s_pillar_ls.attach').offer(event.buf, event.event == 'BufWritePost')
  end),
})

-- A file that was never written may be edited; one that is gone from disk may not.
vim.api.nvim_create_autocmd({ 'BufNewFile', 'BufReadPost', 'BufWritePost' }, {
  group = group,
  pattern = { '*.yml', '*.yaml', '*.sls' },
  callback = function(event)
    vim.b[event.buf].k8s_pillar_ls_new_file = event.event == 'BufNewFile' or nil
  end,
})

-- Not on_attach, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'k8s_pillar_ls' then
      require('k8s_pillar_ls.edit').intercept()
      require('k8s_pillar_ls.annotations').enable(event.buf)
    end
  end,
})
