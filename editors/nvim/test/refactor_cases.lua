local parts = require('editor').parts
local suite = require('suite')

local case, lacks, saved = suite.case, suite.lacks, suite.saved
local pool, master, defaults, edge_compute = suite.pool, suite.master, suite.defaults, suite.edge_compute

---@param editor Editor
---@param file string
local function is_gone(editor, file)
  editor:sees(('vim.uv.fs_stat(%q)'):format(file) .. ' == nil', 'true')
end

case('an inherited value is overridden here', function(editor)
  editor:open(pool, 12, 27)
  editor:press('gra')
  editor:choose('Override _param:pod_mtu here')
  editor:sees(parts.text, 'parameters:\n  _param:\n    pod_mtu: 1500\n')
end)

case('a literal, and the selected part of a text, become parameters', function(editor)
  editor:open(pool, 16, 22)
  editor:press('gra')
  editor:choose('Extract the parameter kubernetes_members_port')
  editor:sees(parts.text, 'port: ${_param:kubernetes_members_port}')
  editor:sees(parts.text, '    kubernetes_members_port: 2379\n')
  editor:press('gg/ctl:<CR>vllgra')
  editor:choose('Extract the parameter kubernetes_calicoctl_image')
  editor:sees(parts.text, '    kubernetes_calicoctl_image: ctl\n')
end)

case('a rename leaves a cluster that merely uses the name, and takes a query along', function(editor)
  local prod = 'classes/cluster/prod/infra/config.yml'
  local edge = 'classes/cluster/edge/infra/config.yml'
  for _, file in ipairs({ prod, edge }) do
    local lines = vim.split(editor:read(file), '\n')
    table.insert(lines, 6, '    rack: r1')
    table.insert(lines, '  peers: $[ if exports:rack == self:_param:rack ]')
    editor:write(file, lines)
  end
  editor:open(prod, 6, 6)
  editor:lua("vim.lsp.buf.rename('row')")
  editor:sees(parts.text, 'exports:rack == self:_param:row ]')
  editor:sees(parts.unsaved, '[config.yml]')
end)

case('renaming an include moves the class, also while it is open', function(editor)
  editor:open(pool)
  editor:open(master, 3, 5)
  editor:lua('local system = vim.system; _G.started = 0; vim.system = function(...) started = started + 1; return system(...) end')
  editor:lua("vim.lsp.buf.rename('system.k8s.worker')")
  editor:sees(parts.messages, 'Renamed. 2 hidden buffers have unsaved changes')
  editor:sees(('#vim.lsp.get_clients({ bufnr = vim.fn.bufnr(%q) })'):format(edge_compute), '1')
  assert(editor:lua('return started') <= 1, 'the server was asked about each file that it edited')
  editor:press(':wall<CR>')
  saved(editor, edge_compute, '- system.k8s.worker')
  saved(editor, 'classes/system/k8s/worker.yml', 'engine: calico')
  is_gone(editor, pool)
  lacks(editor:run('check'), 'class-not-found')
end)

case("renaming a cluster's class asks first, and leaves no folder behind", function(editor)
  editor:open(edge_compute, 3, 5)
  editor:lua("vim.lsp.buf.rename('cluster.rim')")
  editor:sees('_G.picker and picker.prompt', 'cluster_name follows the folder, from edge to rim')
  editor:choose('Move and Change the Values')
  editor:sees(parts.messages, 'Renamed.')
  editor:press(':wall<CR>')
  saved(editor, 'classes/cluster/rim/init.yml', 'cluster_name: rim')
  editor:sees(parts.place, 'classes/cluster/rim/kubernetes/compute.yml')
  is_gone(editor, 'classes/cluster/edge')
  editor:press('K')
  editor:sees(parts.hover, 'cluster.rim')
end)

case('a move is refused whole while a buffer has the new name', function(editor)
  editor:open(master, 3, 5)
  editor:lua("vim.cmd('noautocmd call bufload(bufadd(\"classes/system/worker.yml\"))')")
  editor:lua("vim.lsp.buf.rename('system.worker')")
  editor:sees(parts.messages, 'nothing was applied, because classes/system/worker.yml exists already')
  editor:sees(parts.unsaved, '[]')
end)

case('the includes follow a file that an explorer plugin moves', function(editor)
  editor:open(pool)
  editor:lua(
    [[local from, to = ...
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    assert(client:supports_method('workspace/willRenameFiles'))
    local files = { { oldUri = vim.uri_from_fname(from), newUri = vim.uri_from_fname(to) } }
    vim.lsp.util.apply_workspace_edit(client:request_sync('workspace/willRenameFiles', { files = files }, 30000).result, client.offset_encoding)
    vim.lsp.util.rename(from, to)]],
    editor.model .. '/' .. defaults,
    editor.model .. '/classes/system/base.yml'
  )
  editor:sees(parts.text, '- system.base')
end)

case('a quick fix deletes a class that no node includes, but not while its file is ahead of the buffer', function(editor)
  local spare = 'classes/cluster/prod/spare.yml'
  editor:write(spare, { 'parameters:', '  spare: 1' })
  editor:open(spare)
  editor:sees(parts.diagnostics, 'unused-class')
  editor:press('gra')
  editor:sees('_G.picker and picker.labels', 'Delete')
  editor:write(spare, { 'parameters:', '  spare: 2' })
  editor:choose('Delete')
  editor:sees(parts.messages, spare .. ' has changed')

  editor:lua('vim.cmd("edit!")')
  editor:sees('#vim.lsp.get_clients({ bufnr = 0 })', '1')
  editor:sees(parts.diagnostics, 'unused-class')
  editor:press('gra')
  editor:choose('Delete')
  is_gone(editor, spare)
  editor:sees(('vim.fn.bufloaded(%q)'):format(spare), '0')
end)
