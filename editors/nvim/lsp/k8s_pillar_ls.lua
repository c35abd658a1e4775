---@type vim.lsp.Config
return {
  cmd = { require('k8s_pillar_ls.binary').default(), 'serve', '--stdio' },
  -- Neovim calls .sls files salt; salt-vim calls them sls.
  filetypes = { 'yaml', 'salt', 'sls' },
  root_dir = function(buffer, on_dir)
    require('k8s_pillar_ls.attach').locate(buffer, on_dir)
  end,
  capabilities = { experimental = { pillarStatus = true, pillarTexts = true } },
  handlers = {
    ['k8s-pillar-ls/status'] = function(_, status, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      if client then
        require('k8s_pillar_ls.status').update(client, status)
        require('k8s_pillar_ls.pillar').refresh(client, status.root)
        require('k8s_pillar_ls.annotations').refresh(client)
      end
    end,
    ['textDocument/rename'] = function(err, edit, context)
      if err then
        return require('k8s_pillar_ls.message').error(err.message)
      end
      local client = vim.lsp.get_client_by_id(context.client_id)
      if client and edit and require('k8s_pillar_ls.edit').apply(edit, client.offset_encoding) then
        require('k8s_pillar_ls.message').after_edit({ 'Renamed.' })
      end
    end,
  },
  -- The commands in the server's lenses and fixes, carried out with Neovim's own picker and windows.
  commands = {
    ['k8s-pillar-ls.pinNode'] = function(command)
      require('k8s_pillar_ls').pin(command.arguments[2] --[[@as string?]])
    end,
    ['k8s-pillar-ls.showPillar'] = function()
      require('k8s_pillar_ls').show()
    end,
    ['k8s-pillar-ls.showMessage'] = function(command)
      if not require('k8s_pillar_ls.edit').was_just_refused() then
        require('k8s_pillar_ls.message').after_edit(vim.split(command.arguments[1] --[[@as string]], '\n'))
      end
    end,
  },
}
