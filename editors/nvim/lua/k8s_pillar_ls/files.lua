-- The part of an edit that moves and deletes files.

local M = {}

---@param path string
---@return string
local function name_of(path)
  return vim.fn.fnamemodify(path, ':~:.')
end

---@param path string
---@return boolean
local function may_write_beside(path)
  for folder in vim.fs.parents(path) do
    if vim.uv.fs_stat(folder) then
      return vim.fn.filewritable(folder) == 2
    end
  end
  return false
end

---@param from string
---@param to string
---@return string? reason
local function check_move(from, to)
  if not vim.uv.fs_stat(from) then
    return name_of(from) .. ' is no longer on disk'
  elseif vim.uv.fs_stat(to) or vim.fn.bufloaded(to) == 1 then
    return name_of(to) .. ' exists already, on disk or as a buffer'
  elseif not may_write_beside(from) or not may_write_beside(to) then
    return name_of(from) .. ' would move out of or into a read-only folder'
  end
end

---@param edit lsp.WorkspaceEdit
---@return string? reason
function M.first_obstacle(edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    local reason
    if change.kind == 'rename' then
      reason = check_move(vim.uri_to_fname(change.oldUri), vim.uri_to_fname(change.newUri))
    elseif change.kind == 'delete' and not may_write_beside(vim.uri_to_fname(change.uri)) then
      reason = name_of(vim.uri_to_fname(change.uri)) .. ' is in a read-only folder'
    elseif change.kind == 'create' then
      reason = 'the edit creates a file'
    end
    if reason then
      return reason
    end
  end
end

---@param path string
local function remove_empty_folders_above(path)
  for folder in vim.fs.parents(path) do
    if not vim.uv.fs_rmdir(folder) then
      return
    end
  end
end

---@param edit lsp.WorkspaceEdit
function M.apply(edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.kind == 'rename' then
      local from = vim.uri_to_fname(change.oldUri)
      vim.lsp.util.rename(from, vim.uri_to_fname(change.newUri))
      remove_empty_folders_above(from)
    elseif change.kind == 'delete' then
      vim.api.nvim_buf_delete(vim.uri_to_bufnr(change.uri), { force = true })
      vim.fs.rm(vim.uri_to_fname(change.uri), { force = true })
    end
  end
end

return M
