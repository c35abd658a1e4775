local Model = require('k8s_pillar_ls.model')

local M = {}

---@class k8s_pillar_ls.Node
---@field name string
---@field includesFile boolean

---@class k8s_pillar_ls.NodeList
---@field root string
---@field pinned string
---@field nodes k8s_pillar_ls.Node[]

---Returns the nodes that include the file, or all if there are none.
---@param list k8s_pillar_ls.NodeList
---@return string[]
function M.candidates(list)
  local own, all = {}, {}
  for _, node in ipairs(list.nodes) do
    table.insert(all, node.name)
    if node.includesFile then
      table.insert(own, node.name)
    end
  end
  return #own > 0 and own or all
end

---@param list k8s_pillar_ls.NodeList
---@param names string[] '' among them stands for all nodes
---@param prompt string
---@param on_choice fun(name: string)
function M.pick(list, names, prompt, on_choice)
  if #names == 0 then
    return require('k8s_pillar_ls.message').error('this model has no nodes')
  end
  vim.ui.select(names, {
    prompt = prompt,
    kind = 'k8s_pillar_ls.node',
    format_item = function(name)
      return name == '' and 'All nodes (unpin)' or vim.fn.strtrans(name) .. (name == list.pinned and ' (pinned)' or '')
    end,
  }, function(name)
    if name then
      on_choice(name)
    end
  end)
end

---@param model k8s_pillar_ls.Model
---@param node? string nil asks the user, and '' unpins
function M.pin(model, node)
  if node then
    return model:execute('pinNode', node, function()
      vim.notify(node == '' and 'Showing values for all nodes' or 'Showing values for ' .. vim.fn.strtrans(node))
    end)
  end
  model:execute('listNodes', nil, function(list)
    local names = vim.list_extend(list.pinned ~= '' and { '' } or {}, M.candidates(list))
    M.pick(list, names, 'Show values for which node?', function(name)
      M.pin(model, name)
    end)
  end)
end

---Returns every node of the current buffer's model. It waits for the server, as command-line completion must.
---@return string[]
function M.names()
  local model = Model.current()
  local reply = model and model.client:request_sync('workspace/executeCommand', model:params('listNodes'), 3000, 0)
  return vim.tbl_map(function(node)
    return node.name
  end, reply and reply.result and reply.result.nodes or {})
end

return M
