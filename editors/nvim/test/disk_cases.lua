-- The server agrees with the check command when files change on disk, as in a branch switch.

local parts = require('editor').parts
local suite = require('suite')

local case, lacks = suite.case, suite.lacks
local pool, master = suite.pool, suite.master

local master_as_folder = 'classes/system/kubernetes/master/init.yml'
local baseline = 'known-findings'

local diagnostics_of_all_files = [[(function()
  local lines = vim.tbl_map(function(d)
    return ('%s:%d %s'):format(vim.fn.fnamemodify(vim.fn.bufname(d.bufnr), ':.'), d.lnum + 1, d.code)
  end, vim.diagnostic.get())
  table.sort(lines)
  return '[' .. table.concat(lines, '\n') .. ']'
end)()]]

---@param editor Editor
local function migrate_and_save(editor)
  editor:press(':PillarMigrate enabled<CR>')
  editor:sees(parts.text, '+          enabled: true')
  editor:press(':PillarApply<CR>')
  editor:sees(parts.messages, 'Migrated ')
  editor:lua('vim.cmd.wall()')
end

---Waits until the diagnostics of all files are the findings of the check command, and returns them.
---@param editor Editor
---@return string
local function agrees_with_check(editor)
  local findings = {}
  for file, line, rule in editor:run('check'):gmatch('%f[^\n%z](%S+):(%d+):%d+: [^\n]* %[([%w-]+)%]\n') do
    table.insert(findings, ('%s:%s %s'):format(file, line, rule))
  end
  table.sort(findings)
  return editor:sees(diagnostics_of_all_files, '[' .. table.concat(findings, '\n') .. ']')
end

case('a class that is deleted under its buffer is missed, and a migration leaves it gone', function(editor)
  editor:open(master)
  editor:open(pool)
  assert(os.remove(editor.model .. '/' .. master))
  assert(agrees_with_check(editor):find('class-not-found', 1, true))
  migrate_and_save(editor)
  assert(not vim.uv.fs_stat(editor.model .. '/' .. master), 'the class is back')
end)

case('a class that is moved under its buffer is no duplicate, and is migrated in its new place', function(editor)
  editor:open(master)
  editor:open(pool)
  vim.fn.mkdir(vim.fs.dirname(editor.model .. '/' .. master_as_folder))
  assert(os.rename(editor.model .. '/' .. master, editor.model .. '/' .. master_as_folder))
  lacks(agrees_with_check(editor), 'duplicate-class')
  migrate_and_save(editor)
  suite.saved(editor, master_as_folder, 'enabled: true')
  assert(not vim.uv.fs_stat(editor.model .. '/' .. master), 'the class is back')
end)

case('a baseline that appears on disk hides its findings', function(editor)
  editor:run('check', '--write-baseline', '../aside.json')
  editor:write('.k8s-pillar-ls.yml', { 'baseline: ' .. baseline })
  editor:open(pool)
  editor:sees('#vim.diagnostic.get() > 0', 'true')
  assert(os.rename(editor.model .. '/../aside.json', editor.model .. '/' .. baseline))
  assert(agrees_with_check(editor) == '[]')
end)

case('a .sls file that appears on disk is checked', function(editor)
  vim.fn.mkdir(editor.model .. '/pillar')
  editor:open(pool)
  agrees_with_check(editor)
  editor:write('pillar/network.sls', { 'kubernetes:', '  pool:', '    network:', '      cnis: [calcio]' })
  assert(agrees_with_check(editor):find('pillar/network.sls:4 unknown-cni', 1, true))
end)
