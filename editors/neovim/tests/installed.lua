-- Run by .ci/install-recipes, in an essay, once a recipe has installed the plugin.
local passed, failure = pcall(function()
  assert(vim.v.errmsg == "", vim.v.errmsg)
  local found = vim.wait(30000, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
      return diagnostic.code == "repeated-sentence"
    end)
  end)
  assert(found, "no finding arrived")
  local program = vim.lsp.config.tsunagari.cmd[1]
  assert(vim.startswith(program, vim.env.HOME), program .. " is not the program that the recipe built")
  vim.cmd.help("TsunagariDivide")
end)
if not passed then
  print(failure)
end
vim.cmd(passed and "qall!" or "cquit")
