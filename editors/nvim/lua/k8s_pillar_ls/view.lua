-- Read-only buffers that show something of a model.

local M = {}

---Kept in the buffer variable k8s_pillar_ls_view.
---@class k8s_pillar_ls.View
---@field client_id integer
---@field root string
---@field node? string set if the buffer is a rendered pillar or a deployed file
---@field file? string the path of a deployed file

---Replaces only the lines that differ, so that the cursor and folds stay.
---@param buffer integer
---@param text string
function M.fill(buffer, text)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  local old, new = vim.api.nvim_buf_get_lines(buffer, 0, -1, true), vim.split(text:gsub('\n$', ''), '\n')
  local first, old_last, new_last = 1, #old, #new
  while first <= math.min(old_last, new_last) and old[first] == new[first] do
    first = first + 1
  end
  while first <= math.min(old_last, new_last) and old[old_last] == new[new_last] do
    old_last, new_last = old_last - 1, new_last - 1
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, first - 1, old_last, true, vim.list_slice(new, first, new_last))
  vim.bo[buffer].modifiable, vim.bo[buffer].modified = false, false
end

---Shows the view in a split, or enters the window that has it.
---@param view k8s_pillar_ls.View
---@param title string
---@param filetype string
---@param text string
---@return integer buffer
function M.open(view, title, filetype, text)
  local buffer = vim.fn.bufadd(('k8s-pillar://%s/%s'):format(vim.uri_to_fname(view.root), title))
  local options = vim.bo[buffer]
  options.buftype, options.bufhidden, options.swapfile, options.modeline = 'nofile', 'wipe', false, false
  vim.fn.bufload(buffer)
  vim.b[buffer].k8s_pillar_ls_view = view
  M.fill(buffer, text)

  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.api.nvim_open_win(buffer, true, { vertical = vim.api.nvim_win_get_width(0) >= 120 })
    options.filetype = filetype
    vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, nowait = true, desc = 'Close the view' })
  else
    vim.api.nvim_set_current_win(window)
  end
  return buffer
end

return M
