local M = {}

function M.check()
  vim.health.start("tsunagari")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local binary = vim.lsp.config.tsunagari.cmd[1]
  if vim.fn.executable(binary) == 0 then
    return vim.health.error(("`%s` was not found"):format(binary), {
      "Run `cargo build --release --locked` in the plugin's checkout, or put tsunagari on the PATH.",
      'Or name it: require("tsunagari").setup({ cmd = { "/path/to/tsunagari", "serve" } })',
    })
  end
  local version = vim.system({ binary, "--version" }, { text = true }):wait()
  if version.code ~= 0 then
    return vim.health.error(("`%s` does not run: %s"):format(binary, version.stderr))
  end
  vim.health.ok(("%s, at %s"):format(vim.trim(version.stdout), vim.fn.exepath(binary)))
  if vim.fn.exists(":TsunagariFlowMap") == 0 then
    vim.health.warn('require("tsunagari").setup() has not been called')
  end
  vim.health.info(("Servers running: %d"):format(#vim.lsp.get_clients({ name = "tsunagari" })))
end

return M
