local message = require('k8s_pillar_ls.message')

---The way to ask the server about one model.
---@class k8s_pillar_ls.Model
---@field client vim.lsp.Client
---@field uri string a file or folder of the model
local Model = {}
Model.__index = Model

---@param client vim.lsp.Client
---@param uri string
---@return k8s_pillar_ls.Model
function Model.new(client, uri)
  return setmetatable({ client = client, uri = uri }, Model)
end

---Returns the model that the current buffer is a file or a view of.
---@return k8s_pillar_ls.Model?
function Model.current()
  local view = vim.b.k8s_pillar_ls_view --[[@as k8s_pillar_ls.View?]]
  if view then
    local client = vim.lsp.get_client_by_id(view.client_id)
    return client and Model.new(client, view.root)
  end
  local client = vim.lsp.get_clients({ name = 'k8s_pillar_ls', bufnr = 0 })[1]
  return client and Model.new(client, vim.uri_from_bufnr(0))
end

---@param action fun(model: k8s_pillar_ls.Model)
function Model.with_current(action)
  local model = Model.current()
  if model then
    action(model)
  else
    message.error('the server is not attached to this buffer; see :checkhealth k8s_pillar_ls')
  end
end

---@param command string less its prefix
---@param argument? string|string[]
---@return lsp.ExecuteCommandParams
function Model:params(command, argument)
  local rest = type(argument) == 'table' and argument or { argument }
  return { command = 'k8s-pillar-ls.' .. command, arguments = vim.list_extend({ self.uri }, rest) }
end

---@param command string less its prefix
---@param argument? string|string[]
---@param on_result? fun(result: any)
---@param on_error? fun(text: string) by default, tells the user
function Model:execute(command, argument, on_result, on_error)
  on_error = on_error or message.error
  local sent = self.client:request('workspace/executeCommand', self:params(command, argument), function(err, result)
    if err then
      on_error(err.message)
    elseif on_result then
      on_result(result)
    end
  end)
  if not sent then
    on_error('the server has stopped; :edit a file of the model to start it again')
  end
end

return Model
