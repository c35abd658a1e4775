local parts = require('editor').parts
local suite = require('suite')

local case, lacks = suite.case, suite.lacks

case("a template without a file type gives each node's value, and leads to the class", function(editor)
  editor:open('formulas/kubernetes/kubernetes/files/kubelet', 8, 46)
  editor:sees("'[' .. vim.bo.filetype .. ']'", '[]')
  editor:press('K')
  editor:sees(parts.hover, 'kubernetes:pool:network:calico:mtu')
  editor:sees(parts.hover, '1450')
  editor:press('<C-]>')
  editor:sees(parts.place, suite.pool .. ':12')
end)

case("a formula outside the model is answered by that model's server, with secrets hidden", function(editor)
  assert(os.rename(editor.model .. '/formulas', editor.model .. '/../formulas'))
  editor:write('.k8s-pillar-ls.yml', { 'formulas: [../formulas]' })
  editor:open(suite.pool)
  editor:press(':edit +2 ../formulas/kubernetes/kubernetes/files/basic_auth.csv<CR>fw')
  editor:sees('#vim.lsp.get_clients({ bufnr = 0 })', '1')
  editor:press('K')
  lacks(editor:sees(parts.hover, '<hidden>'), 'not-a-real')
  editor:sees('#vim.lsp.get_clients()', '1')
end)
