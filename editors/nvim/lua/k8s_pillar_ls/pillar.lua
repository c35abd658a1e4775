local Model = require('k8s_pillar_ls.model')
local nodes = require('k8s_pillar_ls.nodes')
local view = require('k8s_pillar_ls.view')

local M = {}

---@param model k8s_pillar_ls.Model
---@param node? string nil takes the pinned node, or asks the user
function M.show(model, node)
  model:execute('listNodes', nil, function(list)
    local function open(name)
      model:execute('renderNode', name, function(rendered)
        view.open({ client_id = model.client.id, root = list.root, node = rendered.node }, rendered.node, 'yaml', rendered.text)
      end)
    end
    local names = nodes.candidates(list)
    local obvious = node or #names == 1 and names[1] or vim.list_contains(names, list.pinned) and list.pinned
    if obvious then
      open(obvious)
    else
      nodes.pick(list, names, 'Show the pillar of which node?', open)
    end
  end)
end

---Renders the open pillars of a model again.
---@param client vim.lsp.Client
---@param root string
function M.refresh(client, root)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local shown = vim.b[buffer].k8s_pillar_ls_view --[[@as k8s_pillar_ls.View?]]
    if shown and shown.node and shown.root == root then
      -- After a restart, the client is a new one.
      shown.client_id = client.id
      vim.b[buffer].k8s_pillar_ls_view = shown
      Model.new(client, root):execute('renderNode', shown.node, function(rendered)
        view.fill(buffer, rendered.text)
      end, function(reason)
        view.fill(buffer, '# Cannot render: ' .. reason)
      end)
    end
  end
end

return M
