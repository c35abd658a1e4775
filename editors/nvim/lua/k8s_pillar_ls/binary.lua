local M = {}

local name = 'k8s-pillar-ls'

M.remedy = 'Run "make build" or "make install" in the clone, or set cmd with vim.lsp.config: see :help k8s-pillar-ls-install'

---Returns the server on PATH, or else the one that "make build" has left in the clone that holds this plugin.
---@return string
function M.default()
  local this_file = debug.getinfo(1, 'S').source:sub(2)
  local clone = vim.fn.fnamemodify(vim.uv.fs_realpath(this_file) or this_file, ':h:h:h:h:h')
  local built = vim.fs.joinpath(clone, 'bin', name)
  return vim.fn.executable(name) == 0 and vim.fn.executable(built) == 1 and built or name
end

---@return string? program nil if the user starts the server with a function
function M.configured()
  local cmd = vim.lsp.config.k8s_pillar_ls.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@return boolean
function M.is_enabled()
  -- Before 0.11.2 there is no way to ask.
  return not vim.lsp.is_enabled or vim.lsp.is_enabled('k8s_pillar_ls')
end

---Neovim only logs that a server is missing, which leaves the user wondering.
function M.warn_if_missing()
  if not M.is_enabled() then
    return
  end
  local program = M.configured()
  if program and vim.fn.executable(program) == 0 then
    vim.schedule(function()
      vim.notify_once(('The server %s was not found. %s'):format(program, M.remedy), vim.log.levels.WARN)
    end)
  end
end

return M
