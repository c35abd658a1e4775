-- The list of cases, and what they share.

local M = {
  pool = 'classes/system/kubernetes/pool.yml',
  master = 'classes/system/kubernetes/master.yml',
  defaults = 'classes/system/kubernetes/defaults.yml',
  edge_compute = 'classes/cluster/edge/kubernetes/compute.yml',
}

---@type { name: string, run: fun(editor: Editor) }[]
M.cases = {}

---@param name string
---@param run fun(editor: Editor)
function M.case(name, run)
  table.insert(M.cases, { name = name, run = run })
end

---@param text string
---@param part string
function M.lacks(text, part)
  assert(not text:find(part, 1, true), ('did not expect %q in:\n%s'):format(part, text))
end

---@param editor Editor
---@param file string
---@param part string
function M.saved(editor, file, part)
  editor:sees(('vim.fn.readfile(%q)'):format(file), part)
end

return M
