-- Run twice on one folder, with no plugin: `dismiss`, and then `restart`.
local t = dofile("editors/neovim/tests/helpers.lua")
local stage, path = arg[1], vim.fs.joinpath(arg[2], "essay.md")
vim.lsp.config("tsunagari", { cmd = { t.binary, "serve" }, filetypes = { "markdown" } })
vim.lsp.enable("tsunagari")

if stage == "dismiss" then
  t.open(path, t.sample("library.md"))
  t.wait_flagged("サッカーの試合", true)
  t.find("サッカーの試合")
  t.act("このままでよい")
  t.wait_flagged("サッカーの試合", false)
  vim.cmd("%s/図書館があれば/近くに図書館があれば/ | write")
else
  t.open(path)
  -- The flow map is not given until the close reading has finished.
  local command = { command = "tsunagari.flowMap", arguments = { { uri = vim.uri_from_bufnr(0) } } }
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  assert(client:request_sync("workspace/executeCommand", command, 20000, 0).result, "there is no flow map")
  assert(not t.flagged("サッカーの試合"), "the dismissal was forgotten")
  t.find("サッカーの試合")
  t.act("「サッカーの試合で…」への指摘を元に戻す")
  t.wait_flagged("サッカーの試合", true)
end
