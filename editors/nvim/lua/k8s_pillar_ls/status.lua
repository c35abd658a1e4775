local M = {}

---@class k8s_pillar_ls.Status
---@field root string
---@field pinned string
---@field nodes integer
---@field fault? string why the model cannot be checked
---@field isGone? boolean

---By client, then by root. What a stopped client said goes with it.
---@type table<vim.lsp.Client, table<string, k8s_pillar_ls.Status>>
local known = setmetatable({}, { __mode = 'k' })

---@param client vim.lsp.Client
---@param status k8s_pillar_ls.Status
function M.update(client, status)
  known[client] = known[client] or {}
  known[client][vim.fs.normalize(vim.uri_to_fname(status.root), { expand_env = false })] = not status.isGone and status or nil
  vim.cmd('redrawstatus!')
end

---@param model k8s_pillar_ls.Model
---@return string
function M.text(model)
  local by_root = known[model.client] or {}
  local path = vim.fs.normalize(vim.uri_to_fname(model.uri), { expand_env = false })
  local status = by_root[path]
  for folder in vim.fs.parents(path) do
    status = status or by_root[folder]
  end
  if status and status.fault then
    return 'not checked'
  elseif not status or status.nodes == 0 then
    return ''
  elseif status.pinned ~= '' then
    return vim.fn.strtrans(status.pinned)
  end
  return status.nodes == 1 and '1 node' or status.nodes .. ' nodes'
end

return M
