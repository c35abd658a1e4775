-- nvim --clean -l editors/nvim/test/run.lua

package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path

local Editor = require('editor')

require('cases')
require('edit_cases')
require('disk_cases')
require('refactor_cases')
require('template_cases')

local wanted = vim.regex('\\v' .. (vim.env.CASE or ''))
local chosen = vim.tbl_filter(function(case)
  return wanted:match_str(case.name) ~= nil
end, require('suite').cases)

local passed, failed = 0, 0
for _, case in ipairs(chosen) do
  local editor = Editor.start()
  local ok, reason = pcall(function()
    case.run(editor)
    local error_message = editor:lua('return vim.v.errmsg')
    assert(error_message == '', error_message)
  end)
  editor:stop()
  if ok then
    passed = passed + 1
    io.write('ok    ', case.name, '\n')
  else
    failed = failed + 1
    io.write('FAIL  ', case.name, '\n', tostring(reason), '\n')
  end
end
io.write(('%d passed, %d failed\n'):format(passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
