-- The server says which files are its business, and in which model.

local binary = require('k8s_pillar_ls.binary')

local M = {}

local name = 'k8s_pillar_ls'

---@param config vim.lsp.Config
---@param file string
---@return string[]
local function question(config, file)
  local cmd = config.cmd
  local words = type(cmd) == 'table' and vim.deepcopy(cmd) or { binary.default(), 'serve' }
  vim.list_extend(words, { '--locate', file })
  for _, client in ipairs(vim.lsp.get_clients({ name = name })) do
    vim.list_extend(words, client.root_dir and { '--beside', client.root_dir } or {})
  end
  return words
end

---@param file string
---@return string? root the innermost one that a server runs for
local function running_root_above(file)
  local roots = vim.tbl_map(function(client)
    return client.root_dir or false
  end, vim.lsp.get_clients({ name = name }))
  for folder in vim.fs.parents(file) do
    if vim.list_contains(roots, folder) then
      return folder
    end
  end
end

---Calls back only if the server has something to say about the buffer.
---@param buffer integer
---@param on_root fun(root: string?) gets nil for a file that is checked on its own
function M.locate(buffer, on_root)
  local config, file = vim.lsp.config[name], vim.api.nvim_buf_get_name(buffer)
  if not config or file == '' or vim.bo[buffer].buftype ~= '' then
    return
  end
  -- The server has named the files of its own edit already, and they may be hundreds.
  local known_root = vim.b[buffer].k8s_pillar_ls_is_edited and running_root_above(file)
  if known_root then
    return on_root(known_root)
  end
  local words = question(config, file)
  if vim.fn.executable(words[1]) == 0 then
    return
  end
  ---@param result vim.SystemCompleted
  local function on_exit(result)
    local is_json, answer = pcall(vim.json.decode, result.stdout)
    if not is_json then
      vim.notify_once(('The server %s cannot say where a model is. %s'):format(words[1], binary.remedy), vim.log.levels.WARN)
    elseif answer ~= vim.NIL and vim.api.nvim_buf_is_loaded(buffer) then
      on_root(answer.root ~= '' and answer.root or nil)
    end
  end
  vim.system(words, { cwd = config.cmd_cwd, env = config.cmd_env }, vim.schedule_wrap(on_exit))
end

---@param buffer integer
---@return boolean
local function has_jinja_tag(buffer)
  local most_lines = 500
  return vim.iter(vim.api.nvim_buf_get_lines(buffer, 0, most_lines, false)):any(function(line)
    return line:find('{[{%%]') ~= nil
  end)
end

---Attaches to what vim.lsp.enable does not: a template, which may have any file type or none, and a file that has
---become a class by what was just saved.
---@param buffer integer
---@param is_saved boolean
function M.offer(buffer, is_saved)
  if not binary.is_enabled() or not vim.api.nvim_buf_is_loaded(buffer) or #vim.lsp.get_clients({ name = name, bufnr = buffer }) > 0 then
    return
  end
  local config = vim.lsp.config[name] or {}
  local has_own_type = vim.list_contains(config.filetypes or {}, vim.bo[buffer].filetype)
  if has_own_type and is_saved or not has_own_type and has_jinja_tag(buffer) then
    M.locate(buffer, function(root)
      local own = vim.deepcopy(config) --[[@as vim.lsp.ClientConfig]]
      own.root_dir = root
      vim.lsp.start(own, { bufnr = buffer, reuse_client = config.reuse_client })
    end)
  end
end

return M
