-- Runs a second Neovim on a copy of a model, and drives it with keys as a user would.

local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))))
local clone = vim.fs.dirname(vim.fs.dirname(plugin))

-- Only a failing test waits this long.
local patience = (tonumber(vim.env.PATIENCE_SECONDS) or 30) * 1000

---@class Editor
---@field model string
---@field private home string
---@field private channel integer
local Editor = {}
Editor.__index = Editor

---@param source? string the model to copy, by default the example
---@return Editor
function Editor.start(source)
  local home = vim.fn.tempname()
  local self = setmetatable({ home = home, model = home .. '/modèle du site' }, Editor)
  vim.fn.mkdir(home, 'p')
  assert(vim.system({ 'cp', '-R', source or clone .. '/examples/site', self.model }):wait().code == 0)
  -- The first two lines are the documented installation.
  vim.fn.writefile({
    ('vim.opt.runtimepath:append(%q)'):format(plugin),
    "vim.lsp.enable('k8s_pillar_ls')",
    '_G.messages = {}',
    'vim.notify = function(text) table.insert(_G.messages, text) end',
    'vim.ui.select = function(items, options, choose)',
    '  _G.picker = { prompt = options.prompt, labels = vim.tbl_map(options.format_item, items), choose = function(i) choose(items[i], i) end }',
    'end',
  }, home .. '/init.lua')
  -- With no PATH, the server is the clone's and not one that is installed.
  self.channel = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '-n', '-i', 'NONE', '-u', home .. '/init.lua' }, {
    rpc = true,
    cwd = self.model,
    clear_env = true,
    env = { HOME = home, PATH = home, LANG = 'C.UTF-8', VIMRUNTIME = vim.env.VIMRUNTIME },
  })
  return self
end

function Editor:stop()
  pcall(vim.rpcnotify, self.channel, 'nvim_input', '<C-\\><C-n>:qall!<CR>')
  if vim.fn.jobwait({ self.channel }, patience)[1] == -1 then
    vim.fn.jobstop(self.channel)
  end
  vim.fn.delete(self.home, 'rf')
end

---@param code string
---@param ... any
---@return any
function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, 'nvim_exec_lua', code, { ... })
end

---@param keys string
function Editor:press(keys)
  vim.rpcrequest(self.channel, 'nvim_input', keys)
end

---Waits until a Lua expression gives text that holds the expected one, and returns that text.
---@param expression string a list counts as lines
---@param expected string
---@return string
function Editor:sees(expression, expected)
  local text = ''
  local found = vim.wait(patience, function()
    local value = self:lua('return ' .. expression)
    text = type(value) == 'table' and table.concat(value, '\n') or tostring(value)
    return text:find(expected, 1, true) ~= nil
  end, 20)
  if not found then
    error(('expected %q in:\n%s\nmessages: %s'):format(expected, text, self:lua('return vim.inspect(messages) .. vim.v.errmsg')), 2)
  end
  return text
end

---Opens a file, and waits for the server to attach and to have checked the model.
---@param file string
---@param line? integer
---@param column? integer
function Editor:open(file, line, column)
  self:lua('local file, line, column = ...; vim.cmd.edit(file); vim.fn.cursor(line, column)', file, line or 1, column or 1)
  self:sees("require('k8s_pillar_ls').status() ~= ''", 'true')
end

---Takes the first item of the picker that holds the label.
---@param label string
function Editor:choose(label)
  local labels = vim.split(self:sees('_G.picker and picker.labels', label), '\n')
  local index = vim.iter(ipairs(labels)):find(function(_, text)
    return text:find(label, 1, true) ~= nil
  end)
  self:lua('local choose = picker.choose; _G.picker = nil; choose(...)', index)
end

---@param file string
---@return string
function Editor:read(file)
  return table.concat(vim.fn.readfile(self.model .. '/' .. file), '\n')
end

---@param file string
---@param lines string[]
function Editor:write(file, lines)
  local path = vim.fs.normalize(self.model .. '/' .. file)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

---Runs the product's command line in the model, and returns what it prints.
---@param ... string
---@return string
function Editor:run(...)
  local result = vim.system({ clone .. '/bin/k8s-pillar-ls', ... }, { cwd = self.model }):wait()
  assert(result.code <= 1, result.stderr)
  return result.stdout
end

---Expressions for Editor:sees.
Editor.parts = {
  text = "vim.fn.getline(1, '$')",
  place = "vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')",
  messages = 'messages',
  unsaved = "'[' .. vim.iter(vim.fn.getbufinfo({ bufmodified = 1 })):map(function(b) return vim.fs.basename(b.name) end):join(' ') .. ']'",
  status = "require('k8s_pillar_ls').status()",
  hover = "vim.b.lsp_floating_preview and vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$')",
  diagnostics = "vim.tbl_map(function(d) return (d.lnum + 1) .. ' ' .. d.code end, vim.diagnostic.get(0))",
  suggestions = "vim.tbl_map(function(item) return item.word end, vim.fn.complete_info({ 'items' }).items)",
  hints = "vim.tbl_map(function(h) return h.inlay_hint.label .. ';' end, vim.lsp.inlay_hint.get({ bufnr = 0 }))",
  lenses = "vim.inspect(vim.lsp.codelens.get(vim.fn.has('nvim-0.12') == 1 and { bufnr = 0 } or 0))",
  pillar = "vim.fn.getbufline(vim.fn.bufnr('^k8s-pillar:'), 1, '$')",
}

return Editor
