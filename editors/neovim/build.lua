-- Builds the server in the plugin's checkout, and indexes the help. Plugin managers run this file:
-- lazy.nvim kills a shell command after two minutes, but lets Lua take as long as it needs.
local plugin = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
local checkout = vim.fs.dirname(vim.fs.dirname(plugin))
local POLL_MS = 20

vim.cmd.helptags({ vim.fs.joinpath(plugin, "doc"), magic = { file = false } })
if vim.fn.executable("cargo") == 0 then
  error("Tsunagari needs Rust to build, and `cargo` is not on the PATH. See docs/install.md", 0)
end

local log = ""
---@type vim.SystemCompleted?
local result
-- The plugin looks in this target folder, whichever one the user has set.
vim.system({ "cargo", "build", "--release", "--locked", "--color=never", "--target-dir=target" }, {
  cwd = checkout,
  text = true,
  stderr = function(_, data)
    log = log .. (data or "")
  end,
}, function(completed)
  result = completed
end)

---Shows progress, if there is any, and lets the editor work.
---@param news? string
local function pause(news)
  if coroutine.running() then
    -- lazy.nvim resumes at once, so without a rest this would take a core from the build.
    vim.uv.sleep(POLL_MS)
    return coroutine.yield(news)
  end
  if news then
    vim.api.nvim_echo({ { ("Tsunagari: " .. news):sub(1, vim.v.echospace) } }, false, {})
    vim.cmd.redraw()
  end
  local _, interruption = vim.wait(POLL_MS)
  if interruption == -2 then
    error("Tsunagari's build goes on in the background. Restart Neovim when it has finished", 0)
  end
end

local shown = 0
while not result do
  local lines = vim.split(log:sub(shown + 1), "\n", { trimempty = true })
  shown = #log
  pause(#lines > 0 and vim.trim(lines[#lines]) or nil)
end
if result.code ~= 0 or result.signal ~= 0 then
  error("Tsunagari's build failed:\n" .. log, 0)
end
