local M = {}

---@param text string
function M.error(text)
  vim.notify('k8s-pillar-ls: ' .. text, vim.log.levels.ERROR)
end

---@param text string
function M.warn(text)
  vim.notify('k8s-pillar-ls: ' .. text, vim.log.levels.WARN)
end

---Shows the lines, and says so if files are changed that no window shows: Neovim edits those in hidden buffers.
---@param lines string[]
function M.after_edit(lines)
  local unseen = vim.tbl_filter(function(buffer)
    return #buffer.windows == 0
  end, vim.fn.getbufinfo({ bufmodified = 1, buflisted = 1 }))
  local text = table.concat(lines, '\n')
  if #unseen > 0 then
    local amount = #unseen == 1 and '1 hidden buffer has' or #unseen .. ' hidden buffers have'
    text = ('%s%s%s unsaved changes; :wall saves all.'):format(text, #lines > 1 and '\n' or ' ', amount)
  end
  vim.notify(text)
end

return M
