local M = {}

local function check_binary()
  local binary = require('k8s_pillar_ls.binary')
  local program = binary.configured()
  if not program then
    return vim.health.info('cmd is a function, so the binary is not checked')
  elseif vim.fn.executable(program) == 0 then
    return vim.health.error(('The server %s was not found'):format(program), binary.remedy)
  end
  local ran, result = pcall(function()
    return vim.system({ program, 'version' }, { text = true }):wait(10000)
  end)
  local version = ran and result.stdout and result.stdout:match('^k8s%-pillar%-ls [^\n]+')
  if version then
    vim.health.ok(('%s at %s'):format(version, vim.fn.exepath(program)))
  else
    vim.health.warn(('"%s version" does not answer as k8s-pillar-ls does'):format(program), binary.remedy)
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'k8s_pillar_ls' })
  for _, client in ipairs(clients) do
    vim.health.ok('Running for ' .. (client.root_dir or '.sls files outside any model'))
  end
  if #clients == 0 then
    vim.health.info('Not running. It starts on a class, a node, a pillar or a template: :help k8s-pillar-ls-attach')
  end
end

function M.check()
  vim.health.start('k8s-pillar-ls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  if not require('k8s_pillar_ls.binary').is_enabled() then
    vim.health.warn('The server is not enabled', "Add vim.lsp.enable('k8s_pillar_ls') to init.lua")
  end
  check_binary()
  check_clients()
end

return M
