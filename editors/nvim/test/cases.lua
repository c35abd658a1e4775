local parts = require('editor').parts

local pool = 'classes/system/kubernetes/pool.yml'
local edge_compute = 'classes/cluster/edge/kubernetes/compute.yml'

---@type { name: string, run: fun(editor: Editor) }[]
local cases = {}

---@param name string
---@param run fun(editor: Editor)
local function case(name, run)
  table.insert(cases, { name = name, run = run })
end

---@param text string
---@param part string
local function lacks(text, part)
  assert(not text:find(part, 1, true), ('did not expect %q in:\n%s'):format(part, text))
end

---@param editor Editor
---@param file string
---@param part string
local function saved(editor, file, part)
  editor:sees(('vim.fn.readfile(%q)'):format(file), part)
end

case('a diagnostic marks engine, and another comes for unsaved text', function(editor)
  editor:open(pool, 12, 25)
  editor:sees(parts.diagnostics, '8 deprecated-engine')
  editor:press('ix<Esc>')
  editor:sees(parts.diagnostics, '12 unresolved-reference')
end)

case('hover gives the value on each group of nodes', function(editor)
  editor:open(pool, 12, 27)
  editor:press('K')
  editor:sees(parts.hover, '1450')
  editor:sees(parts.hover, '1500')
end)

case('definition goes to the line that wins', function(editor)
  editor:open(pool, 10, 40)
  editor:press('<C-]>')
  editor:sees(parts.place, 'classes/system/kubernetes/defaults.yml:3')
end)

case('completion offers the CNIs that are not listed', function(editor)
  editor:open(pool, 8, 9)
  editor:press('Ccnis: [calico, ]<Left><C-x><C-o>')
  lacks(editor:sees(parts.suggestions, 'flannel'), 'calico')
end)

case('the quick fix migrates the classes that override this one too', function(editor)
  editor:open(pool, 8, 9)
  editor:sees(parts.diagnostics, 'deprecated-engine')
  editor:press('gra')
  editor:choose('Migrate to the cnis layout')
  editor:sees(parts.messages, 'hidden buffers have unsaved changes; :wall')
  editor:press(':wall<CR>')
  saved(editor, pool, ' cnis: [calico]')
  saved(editor, edge_compute, '~cnis: [flannel]')
end)

case('rename changes files that are not open, and says so', function(editor)
  editor:open(pool, 10, 40)
  editor:lua("vim.lsp.buf.rename('image_registry')")
  editor:sees(parts.messages, 'Renamed. 1 hidden buffer has unsaved changes')
  editor:press(':wall<CR>')
  saved(editor, 'classes/system/kubernetes/defaults.yml', ' image_registry: registry.example.org')
end)

case('a rename that is refused says why', function(editor)
  editor:open(pool, 10, 40)
  editor:lua("vim.lsp.buf.rename('pod_mtu')")
  editor:sees(parts.messages, 'k8s-pillar-ls: cannot rename registry')
end)

case('a pinned node decides the values', function(editor)
  editor:open(pool, 12, 27)
  editor:press(':PillarPin<CR>')
  editor:choose('ctl01.edge.example.org')
  editor:sees(parts.status, 'ctl01.edge.example.org')
  editor:sees(parts.hints, '= 10.20.0.11;')
  editor:press(':PillarPin cmp02<Tab><CR>')
  editor:sees(parts.status, 'cmp02.prod.example.org')
  editor:sees(parts.hints, '= 1450;')
  editor:press(':PillarUnpin<CR>')
  editor:sees(parts.status, '8 nodes')
end)

case("a lens unpins, and a wrong node gets the server's remedy", function(editor)
  editor:open(pool)
  editor:press(':PillarPin ctl01.edge.example.com<CR>')
  editor:sees(parts.messages, 'there is no node ctl01.edge.example.com')
  editor:press(':PillarPin ctl01.edge.example.org<CR>')
  editor:sees(parts.lenses, 'Unpin')
  editor:lua('vim.lsp.codelens.run()')
  editor:choose('Unpin')
  editor:sees(parts.status, '8 nodes')
end)

case('the rendered pillar follows an unsaved edit and hides secrets', function(editor)
  editor:open('classes/cluster/prod/init.yml', 9, 14)
  editor:press(':PillarShow<CR>')
  editor:choose('cmp01.prod.example.org')
  lacks(editor:sees(parts.pillar, 'pod_mtu: 1450'), 'not-a-real-password')
  editor:sees('vim.bo.modifiable', 'false')
  editor:press('<C-w>pC9000<Esc>')
  lacks(editor:sees(parts.pillar, 'pod_mtu: 9000'), '1450')
end)

case('the migration is previewed, and not applied once it is stale', function(editor)
  editor:open(pool)
  editor:press(':PillarMigrate enabled<CR>')
  editor:sees(parts.text, '+          enabled: true')
  editor:sees('#vim.fn.getbufinfo({ bufmodified = 1 })', '0')
  editor:press('<C-w>pO# moves every line down<Esc><C-w>p:PillarApply<CR>')
  editor:sees(parts.messages, 'has changed since the preview')
  editor:press(':PillarApply<CR>')
  editor:sees(parts.messages, 'Migrated 4 files.')
  editor:press(':wall<CR>')
  saved(editor, pool, 'calico:\n          enabled: true')
  saved(editor, edge_compute, 'calico:\n          enabled: false')
end)

case('it attaches to a lone .sls file, and not to other YAML', function(editor)
  editor:write('docker-compose.yml', { 'services: {}' })
  editor:write('../lone.sls', { 'kubernetes:', '  pool:', '    network:', '      cnis: [calcio]' })
  editor:open(pool)
  editor:press(':edit docker-compose.yml<CR>:edit ../lone.sls<CR>')
  editor:sees(parts.diagnostics, '4 unknown-cni')
  editor:sees("#vim.lsp.get_clients({ bufnr = vim.fn.bufnr('docker-compose.yml') })", '0')
end)

case('the health check finds the server, and the help has the commands', function(editor)
  editor:open(pool)
  editor:press(':checkhealth k8s_pillar_ls<CR>')
  lacks(editor:sees(parts.text, 'Running for '), 'ERROR')
  editor:sees(parts.text, '/bin/k8s-pillar-ls')
  editor:lua("vim.cmd.helptags(vim.fs.dirname(vim.api.nvim_get_runtime_file('doc/k8s-pillar-ls.txt', false)[1]))")
  editor:press(':help :PillarShow<CR>')
  editor:sees("vim.fn.getline('.')", ':PillarShow [node]')
end)

case('a missing binary gives the remedy', function(editor)
  editor:lua("vim.lsp.config('k8s_pillar_ls', { cmd = { 'no-such-server' } })")
  editor:press(':edit ' .. pool .. '<CR>')
  editor:sees(parts.messages, 'The server no-such-server was not found. Run "make build"')
  editor:press(':checkhealth k8s_pillar_ls<CR>')
  editor:sees(parts.text, 'ERROR The server no-such-server was not found')
end)

return cases
