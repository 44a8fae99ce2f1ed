vim.opt.runtimepath:append("editors/neovim")
local t = dofile("editors/neovim/tests/helpers.lua")
-- The essays' planted sentences are all that these tests count on the models to find.
local settings = { locale = "en", rules = { ["missing-connective"] = "off" } }
require("tsunagari").setup({ cmd = { t.binary, "serve" }, settings = settings })
vim.ui.select = function(items, _, choose)
  choose(items[1], 1)
end

local function lenses()
  local found = vim.lsp.codelens.enable and vim.lsp.codelens.get({ bufnr = 0 }) or vim.lsp.codelens.get(0)
  return vim.tbl_map(function(item)
    return item.lens or item
  end, found)
end

local function write_essay(lines, strays)
  t.open(vim.fn.tempname() .. ".md", lines)
  for _, stray in ipairs(strays) do
    t.wait_flagged(stray, true)
    t.find(stray)
    t.act("Remove this sentence")
    t.wait("the sentence to go", function()
      return vim.fn.search(stray, "nw") == 0
    end)
  end
  t.wait("the findings to go", function()
    return #vim.diagnostic.get(0) == 0
  end)
  t.wait("a lens and a hint", function()
    return #lenses() > 0 and #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0
  end)
  for _, lens in ipairs(lenses()) do
    assert(vim.fn.strdisplaywidth(lens.command.title) < 60, "a lens would be cut off")
  end
  local function words()
    return (table.concat(vim.fn.getline(1, "$")):gsub(" ", ""))
  end
  local line_count, before = vim.fn.line("$"), words()
  -- The close reading may yet move a lens, so the long paragraph is found by its length.
  local widths = vim.tbl_map(vim.fn.strdisplaywidth, vim.fn.getline(1, "$"))
  vim.fn.cursor(vim.fn.index(widths, vim.fn.max(widths)) + 1, 1)
  vim.lsp.codelens.run()
  t.wait("the paragraph to split", function()
    return vim.fn.line("$") > line_count
  end)
  assert(words() == before, "a lens changed the words")
end

local japanese, english = t.sample("library.md"), t.sample("bicycles.md")
write_essay(japanese, { "サッカーの試合" })
write_essay(english, { "The recipe" })
write_essay(
  vim.iter({ japanese, { "" }, english }):flatten():totable(),
  { "サッカーの試合", "The recipe" }
)

t.open(vim.fn.tempname() .. ".md", japanese)
vim.fn.setline(1, "# 町に図書館は必要か ")
local function marks_drawn()
  vim.cmd.redraw()
  return #vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("nvim.lsp.inlayhint"), 0, -1, {})
end
for _, shown in ipairs({ true, false, true }) do
  local changed = vim.tbl_extend("force", settings, { lenses = shown, hints = shown })
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  client:notify("workspace/didChangeConfiguration", { settings = { tsunagari = changed } })
  t.wait("advice to be drawn again with no edit", function()
    return (marks_drawn() > 0) == shown and (#lenses() > 0) == shown
  end)
  -- Neovim asks of its own accord 200 ms after an edit.
  vim.wait(500)
end
t.find("また、図書館には")
vim.cmd("TsunagariDivide 4")
t.wait("four paragraphs", function()
  return vim.fn.line("$") == #japanese + 6
end)

vim.cmd.TsunagariReview()
t.wait("the places to reread", function()
  return #vim.fn.getloclist(0) > 0
end)
vim.cmd("lclose | lfirst")
assert(
  vim.startswith(vim.fn.getline("."):sub(vim.fn.col(".")), "サッカーの試合"),
  "the list starts elsewhere"
)

vim.lsp.buf.document_symbol()
t.wait("the outline", function()
  return #vim.fn.getloclist(0) == 8
end)
assert(vim.fn.getloclist(0)[1].text:find("町に図書館は必要か"), "the outline starts with no title")
vim.cmd.lclose()

local opened
vim.ui.open = function(path)
  opened = path
end
vim.cmd.TsunagariFlowMap()
t.wait("the flow map", function()
  return opened ~= nil
end)
assert(table.concat(vim.fn.readfile(opened)):find("サッカー"))

local repeated = "The town library lends books to every child."
t.open(
  vim.fn.tempname() .. ".re",
  { "= Books", "", repeated .. " " .. repeated .. " We need two. Build one.", "" }
)
t.wait_flagged(repeated, true)
vim.fn.cursor(3, #repeated + 3)
t.act("Dismiss: I meant it")
t.wait_flagged(repeated, false)
vim.cmd.TsunagariDismissed()
t.wait_flagged(repeated, true)
vim.cmd("$ | TsunagariDivide 2")
t.wait("the paragraph above an empty line to be divided", function()
  return vim.fn.line("$") == 6
end)
local reason = vim.fn.tempname() .. ".re"
vim.fn.writefile({ "let answer = 42;" }, reason)
vim.cmd.edit(reason)
assert(vim.bo.filetype ~= "review", "Reason was taken for Re:VIEW")

vim.cmd.helptags("editors/neovim/doc")
vim.cmd.help("tsunagari.setup()")
vim.cmd.checkhealth("tsunagari")
t.wait("a healthy report", function()
  return table.concat(vim.fn.getline(1, "$")):find("OK tsunagari %d") ~= nil
end)
