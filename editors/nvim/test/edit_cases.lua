-- An edit applies whole, once, and only to the text that it was made for.

local parts = require('editor').parts
local suite = require('suite')

local case, lacks, saved = suite.case, suite.lacks, suite.saved
local pool, defaults, edge_compute = suite.pool, suite.defaults, suite.edge_compute

local comment = '# moves every line down'
local rename = "vim.lsp.buf.rename('image_registry')"

---@param editor Editor
local function offer_migration(editor)
  editor:open(pool, 8, 9)
  editor:sees(parts.diagnostics, 'deprecated-engine')
  editor:press('gra')
  editor:sees('_G.picker and picker.labels', 'Migrate to the cnis layout')
end

---@param editor Editor
local function preview_migration(editor)
  editor:open(pool)
  editor:press(':PillarMigrate enabled<CR>')
  editor:sees(parts.text, '+          enabled: true')
end

---Loads a file into a hidden buffer, of which the server hears nothing.
---@param editor Editor
---@param file string
---@return integer buffer
local function load_unannounced(editor, file)
  editor:lua("vim.cmd(('noautocmd call bufload(bufadd(%q))'):format(...))", file)
  return editor:lua('return vim.fn.bufnr(...)', file)
end

---@param editor Editor
---@param reason string
---@param unsaved? string the names of the buffers that the case itself changed
local function refused(editor, reason, unsaved)
  editor:sees(parts.messages, 'nothing was applied, because ' .. reason)
  editor:sees(parts.unsaved, '[' .. (unsaved or '') .. ']')
end

case('a quick fix does not garble a file that changed while its picker was open', function(editor)
  offer_migration(editor)
  local changed = comment .. '\n' .. editor:read(edge_compute)
  editor:write(edge_compute, vim.split(changed, '\n'))
  editor:choose('Migrate to the cnis layout')

  -- An edit that the server makes only now may be for the new text.
  editor:sees('#messages > 0', 'true')
  if editor:sees(parts.messages, ''):find('nothing was applied') then
    editor:sees(parts.unsaved, '[]')
  else
    editor:press(':wall<CR>')
    saved(editor, edge_compute, (changed:gsub('engine: flannel', '~cnis: [flannel]')))
  end
end)

case('a rename is refused if a buffer is typed into before the answer comes', function(editor)
  editor:open(defaults)
  local buffer = editor:lua('return vim.fn.bufnr()')
  editor:open(pool, 10, 40)
  editor:lua(
    [[local buffer, line = ...
    vim.api.nvim_create_autocmd('LspRequest', { callback = function(event)
      if event.data.request.method == 'textDocument/rename' then
        vim.fn.appendbufline(buffer, 0, line)
        return true
      end
    end })]],
    buffer,
    comment
  )
  editor:lua(rename)
  refused(editor, defaults .. ' has changed', 'defaults.yml')
  lacks(editor:sees(parts.messages, ''), 'Renamed')
end)

case('a quick fix is whole after typing that was undone', function(editor)
  -- Given versions, Neovim would skip the first file of the edit, and change the others.
  editor:lua("vim.lsp.config('*', { capabilities = { workspace = { workspaceEdit = { documentChanges = true } } } })")
  local type_and_undo = "vim.fn.appendbufline(..., 0, 'x'); vim.fn.deletebufline(..., 1)"
  editor:open(edge_compute)
  editor:lua(type_and_undo, edge_compute)
  offer_migration(editor)
  editor:lua(type_and_undo, edge_compute)
  editor:choose('Migrate to the cnis layout')
  editor:sees(parts.messages, ':wall')
  editor:press(':wall<CR>')
  saved(editor, pool, ' cnis: [calico]')
  saved(editor, edge_compute, '~cnis: [flannel]')
end)

case('a hidden buffer that the server was not told of stops a quick fix and its summary', function(editor)
  editor:lua('vim.fn.appendbufline(...)', load_unannounced(editor, edge_compute), 0, comment)
  offer_migration(editor)
  editor:choose('Migrate to the cnis layout')
  refused(editor, edge_compute .. ' has changed', 'compute.yml')
  assert(editor:lua('return #messages') == 1)
end)

case('a buffer that is behind its file on disk stops a rename', function(editor)
  editor:open(defaults)
  editor:open(pool, 10, 40)
  editor:write(defaults, vim.split(comment .. '\n' .. editor:read(defaults), '\n'))
  editor:lua(rename)
  refused(editor, defaults .. ' has changed')
end)

case('an edited buffer whose file is gone stops a rename', function(editor)
  editor:open(defaults)
  editor:press('O' .. comment .. '<Esc>')
  editor:sees(parts.unsaved, '[defaults.yml]')
  editor:open(pool, 10, 40)
  assert(os.remove(editor.model .. '/' .. defaults))
  editor:lua(rename)
  refused(editor, defaults .. ' is no longer on disk', 'defaults.yml')
end)

case('a read-only file or buffer stops the whole migration', function(editor)
  local path = editor.model .. '/' .. edge_compute
  preview_migration(editor)
  vim.fn.setfperm(path, 'r--r--r--')
  editor:press(':PillarApply<CR>')
  refused(editor, edge_compute .. ' is read-only')

  vim.fn.setfperm(path, 'rw-r--r--')
  editor:lua('vim.bo[vim.fn.bufnr(...)].modifiable = false', pool)
  editor:press(':PillarApply<CR>')
  refused(editor, pool .. ' is read-only')
end)

case('two applies that overlap migrate once', function(editor)
  preview_migration(editor)
  editor:lua('vim.cmd.PillarApply(); vim.cmd.PillarApply()')
  editor:sees(parts.messages, 'Migrated 4 files.')
  editor:press(':wall<CR>:PillarMigrate enabled<CR>')
  editor:sees(parts.messages, 'There is nothing to migrate.')
  assert(editor:lua('return #messages') == 2)
end)

case('fix-all applies to a file with a BOM and CRLF, and to one that was never saved', function(editor)
  local fix_all = "vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' } }, apply = true })"
  editor:write('classes/dos.yml', { '\239\187\191parameters:\r', '  a: 1\r', '  a: 1\r', '\r' })
  editor:open('classes/dos.yml')
  editor:lua(fix_all)
  editor:sees(parts.unsaved, '[dos.yml]')
  lacks(editor:sees(parts.text, 'a: 1'), 'a: 1\n  a: 1')

  editor:open('classes/new.yml')
  editor:lua("vim.fn.setline(1, { 'parameters:', '  b: 1', '  b: 1' })")
  editor:lua(fix_all)
  editor:sees("vim.fn.line('$')", '2')
end)
