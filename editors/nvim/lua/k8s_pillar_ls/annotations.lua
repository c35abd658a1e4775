-- Inlay hints and code lenses, which Neovim leaves off until asked.

local M = {}

---@class k8s_pillar_ls.Options
---@field inlay_hints? boolean
---@field code_lens? boolean

---@param option 'inlay_hints'|'code_lens'
---@return boolean
local function wants(option)
  local options = vim.g.k8s_pillar_ls or {} --[[@as k8s_pillar_ls.Options]]
  return options[option] ~= false
end

---Neovim 0.11 neither keeps lenses up to date nor lets the server ask for that.
---@param buffer integer
local function refresh_lenses(buffer)
  if wants('code_lens') and not vim.lsp.codelens.enable then
    vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
  end
end

---@param buffer integer
function M.enable(buffer)
  if wants('inlay_hints') then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if wants('code_lens') and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  refresh_lenses(buffer)
end

---@param client vim.lsp.Client
function M.refresh(client)
  for buffer in pairs(client.attached_buffers) do
    refresh_lenses(buffer)
  end
end

return M
