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
  local published = false
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    callback = function()
      published = true
    end,
  })
  t.open(path)
  t.wait("diagnostics", function()
    return published
  end)
  assert(not t.flagged("サッカーの試合"), "the dismissal was forgotten")
  t.find("サッカーの試合")
  t.act("「サッカーの試合で…」への指摘を元に戻す")
  t.wait_flagged("サッカーの試合", true)
end
