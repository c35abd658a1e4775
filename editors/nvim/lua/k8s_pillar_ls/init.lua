local Model = require('k8s_pillar_ls.model')

local M = {}

---Makes hover, hints and definition speak for one node.
---@param node? string nil asks the user, and '' unpins
function M.pin(node)
  Model.with_current(function(model)
    require('k8s_pillar_ls.nodes').pin(model, node)
  end)
end

function M.unpin()
  M.pin('')
end

---Shows a node's rendered pillar in a window that follows edits.
---@param node? string nil takes the pinned node, or asks the user
function M.show(node)
  Model.with_current(function(model)
    require('k8s_pillar_ls.pillar').show(model, node)
  end)
end

---Shows a file that the formulas make for a node, in a window that follows edits.
---@param node? string nil takes the pinned node, or asks the user
function M.deployed(node)
  Model.with_current(function(model)
    require('k8s_pillar_ls.pillar').show_deployed(model, node)
  end)
end

---Previews the migration of the whole model.
---@param layout? 'cnis'|'enabled' nil takes the layout that is known to be read, or asks the user
function M.migrate(layout)
  Model.with_current(function(model)
    require('k8s_pillar_ls.migration').preview(model, layout or '')
  end)
end

---For a status line: the pinned node of the current buffer's model, or its number of nodes, or ''.
---@return string
function M.status()
  local model = Model.current()
  return model and require('k8s_pillar_ls.status').text(model) or ''
end

return M
