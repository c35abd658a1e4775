local M = {}

---@param folder string
---@return boolean
local function has_settings(folder)
  return vim.iter({ 'reclass-config.yml', '.k8s-pillar-ls.yml' }):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
  end)
end

---@param path string
---@param folder string
---@param child string
---@return boolean
local function is_below(path, folder, child)
  return vim.startswith(path .. '/', vim.fs.joinpath(folder, child) .. '/')
end

---@param file string
---@return string?
local function find(file)
  local root
  for folder in vim.fs.parents(file) do
    -- What looks like a root inside another's classes, such as the system submodule, is part of that model.
    local may_be_root = not root or is_below(root, folder, 'classes')
    if may_be_root and (has_settings(folder) or vim.fn.isdirectory(vim.fs.joinpath(folder, 'classes')) == 1) then
      root = folder
    end
  end
  return root
end

---@param buffer integer
---@return boolean may_be_pillar
---@return string? root nil for a .sls file outside any model
function M.of_buffer(buffer)
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  if file == '' or vim.bo[buffer].buftype ~= '' then
    return false
  end
  local root = find(file)
  if vim.endswith(file, '.sls') then
    return true, root
  end
  -- Settings may name other folders for classes and nodes.
  return root ~= nil and (has_settings(root) or is_below(file, root, 'classes') or is_below(file, root, 'nodes')), root
end

return M
