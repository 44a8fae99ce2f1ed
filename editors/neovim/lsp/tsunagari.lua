---A binary built inside this checkout matches the plugin, so it comes before one on the PATH.
---@return string
local function binary()
  local checkout = vim.fs.normalize(vim.fs.joinpath(debug.getinfo(1, "S").source:sub(2), "../../../.."))
  local built = vim.fn.exepath(vim.fs.joinpath(checkout, "target/release/tsunagari"))
  return built ~= "" and built or "tsunagari"
end

---@type vim.lsp.Config
return {
  cmd = { binary(), "serve" },
  filetypes = { "markdown", "text", "tex", "plaintex", "typst", "quarto", "rmd", "mdx", "review" },
  root_markers = { "tsunagari.toml", ".git" },
}
