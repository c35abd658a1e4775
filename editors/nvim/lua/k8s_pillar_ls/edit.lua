-- Every edit of the server passes through here. It applies whole, once, and only to the texts that it was made for.

local files = require('k8s_pillar_ls.files')
local message = require('k8s_pillar_ls.message')

local M = {}

---@class k8s_pillar_ls.Edit: lsp.WorkspaceEdit
---@field texts? table<string, string> by URI, the digest of the text that the edit was made for

---@class k8s_pillar_ls.Target
---@field path string
---@field buffer integer
---@field digest? string
---@field edits lsp.TextEdit[]

local any_write_permission = tonumber('222', 8)
local changed = 'has changed since the server read it'

---@param text string
---@return string
local function digest_of(text)
  local bare = text:gsub('^\239\187\191', ''):gsub('\r\n', '\n'):gsub('%f[\n]\n+$', '')
  return vim.fn.sha256(bare)
end

---@param edit k8s_pillar_ls.Edit
---@return k8s_pillar_ls.Target[]
local function targets_of(edit)
  local edits_by_uri = vim.deepcopy(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.kind == 'delete' then
      -- Its text is checked like that of a file to edit.
      edits_by_uri[change.uri] = {}
    elseif not change.kind then
      edits_by_uri[change.textDocument.uri] = change.edits
    end
  end
  local targets = {}
  for uri, edits in vim.spairs(edits_by_uri) do
    table.insert(targets, {
      path = vim.uri_to_fname(uri),
      buffer = vim.uri_to_bufnr(uri),
      digest = edit.texts and edit.texts[uri],
      edits = edits,
    })
  end
  return targets
end

---@param target k8s_pillar_ls.Target
---@return string? obstacle
local function check_file(target)
  local status = vim.uv.fs_stat(target.path)
  if not status or status.type ~= 'file' then
    return not vim.b[target.buffer].k8s_pillar_ls_new_file and 'is no longer on disk' or nil
  end
  -- The system lets root write any file, so the mode counts too.
  if bit.band(status.mode, any_write_permission) == 0 or not vim.uv.fs_access(target.path, 'RW') then
    return 'is read-only'
  end
  if vim.bo[target.buffer].modified then
    return nil
  end
  -- A buffer without unsaved changes may still be behind its file.
  local file = assert(io.open(target.path, 'rb'))
  local text = file:read('*a')
  file:close()
  return digest_of(text) ~= target.digest and changed or nil
end

---@param target k8s_pillar_ls.Target
---@return string? obstacle
local function check_buffer(target)
  local options = vim.bo[target.buffer]
  if not vim.api.nvim_buf_is_loaded(target.buffer) then
    return 'cannot be loaded'
  end
  if options.readonly or not options.modifiable then
    return 'is read-only'
  end
  local text = table.concat(vim.api.nvim_buf_get_lines(target.buffer, 0, -1, true), '\n') .. '\n'
  return digest_of(text) ~= target.digest and changed or nil
end

---@param targets k8s_pillar_ls.Target[]
---@param check fun(target: k8s_pillar_ls.Target): string?
---@return string? reason
local function first_obstacle(targets, check)
  for _, target in ipairs(targets) do
    local obstacle = check(target)
    if obstacle then
      return vim.fn.fnamemodify(target.path, ':~:.') .. ' ' .. obstacle
    end
  end
end

---Links give a file several names but one buffer, which must not be edited twice.
---@param targets k8s_pillar_ls.Target[]
---@return string? reason
local function first_conflict(targets)
  local edits_by_buffer = {}
  return first_obstacle(targets, function(target)
    edits_by_buffer[target.buffer] = edits_by_buffer[target.buffer] or target.edits
    return not vim.deep_equal(edits_by_buffer[target.buffer], target.edits) and 'is edited under two names' or nil
  end)
end

---Loads the targets, and says what is against editing them.
---@param targets k8s_pillar_ls.Target[]
---@return string? reason
local function prepare(targets)
  local reason = first_conflict(targets) or first_obstacle(targets, check_file)
  if reason then
    return reason
  end
  for _, target in ipairs(targets) do
    vim.b[target.buffer].k8s_pillar_ls_is_edited = true
    -- A swap file or a user's autocommand may throw; check_buffer judges what came of it.
    pcall(vim.fn.bufload, target.buffer)
  end
  return first_obstacle(targets, check_buffer)
end

---Applies the edit, or tells the user why not.
---@param edit k8s_pillar_ls.Edit
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@return boolean applied
function M.apply(edit, encoding)
  local targets = targets_of(edit)
  local reason = not edit.texts and 'the server is older than the plugin' or files.first_obstacle(edit) or prepare(targets)
  if reason then
    message.error('nothing was applied, because ' .. reason)
    return false
  end
  -- Not apply_workspace_edit, which skips the first file if its version is newer, and changes the others.
  local done = {}
  for _, target in ipairs(targets) do
    if not done[target.buffer] then
      done[target.buffer] = true
      vim.bo[target.buffer].buflisted = true
      vim.lsp.util.apply_text_edits(target.edits, target.buffer, encoding)
    end
  end
  files.apply(edit)
  return true
end

local is_intercepting = false
local was_just_refused = false

---Neovim has no handler for the edit of a code action, and pickers apply such edits themselves. All of them call
---apply_workspace_edit, so this takes the edits with digests from there. Those of other servers pass as they are.
function M.intercept()
  if is_intercepting then
    return
  end
  is_intercepting = true
  local apply_unchecked = vim.lsp.util.apply_workspace_edit
  ---@param edit k8s_pillar_ls.Edit
  vim.lsp.util.apply_workspace_edit = function(edit, encoding, ...) ---@diagnostic disable-line: duplicate-set-field
    if not edit.texts then
      return apply_unchecked(edit, encoding, ...)
    end
    was_just_refused = not M.apply(edit, encoding)
    vim.schedule(function()
      was_just_refused = false
    end)
  end
end

---Neovim runs the command of a code action straight after its edit, whatever became of that.
---@return boolean
function M.was_just_refused()
  return was_just_refused
end

return M
