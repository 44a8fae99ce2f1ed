local M = {}

---@class tsunagari.Options
---@field cmd? string[] The command that starts the server.
---@field settings? table<string, any> The keys of tsunagari.toml.

---@param bufnr integer
---@param group integer
local function show_lenses(bufnr, group)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end
  -- Neovim 0.11 asks for lenses only when told to.
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })
  vim.api.nvim_create_autocmd({ "BufEnter", "TextChanged", "InsertLeave", "DiagnosticChanged" }, {
    group = group,
    buffer = bufnr,
    callback = refresh,
  })
  refresh()
end

---The close reading changes the advice after the text has stopped changing. When told so, Neovim 0.12 keeps
---its old hints and lenses on the screen, so they are started afresh.
---@param feature { enable?: fun(on: boolean, filter: table), is_enabled?: fun(filter: table): boolean }
---@return lsp.Handler
local function restart(feature)
  return function(_, _, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    for bufnr in pairs(client and client.attached_buffers or {}) do
      if feature.enable and feature.is_enabled({ bufnr = bufnr }) then
        feature.enable(false, { bufnr = bufnr })
        feature.enable(true, { bufnr = bufnr })
      end
    end
    return vim.NIL
  end
end

---@param command string
---@param argument fun(client: vim.lsp.Client): table
---@param on_result? fun(result: any, client: vim.lsp.Client)
local function execute(command, argument, on_result)
  local client = vim.lsp.get_clients({ bufnr = 0, name = "tsunagari" })[1]
  if not client then
    return vim.notify(
      "Tsunagari is not running in this buffer. See :checkhealth tsunagari",
      vim.log.levels.WARN
    )
  end
  local arguments = { vim.tbl_extend("error", { uri = vim.uri_from_bufnr(0) }, argument(client)) }
  client:request(
    "workspace/executeCommand",
    { command = command, arguments = arguments },
    function(err, result)
      if err then
        vim.notify("Tsunagari: " .. err.message, vim.log.levels.ERROR)
      elseif result and on_result then
        on_result(result, client)
      end
    end,
    0
  )
end

---Opens the flow map of the current buffer in the browser.
function M.flow_map()
  execute("tsunagari.flowMap", vim.empty_dict, function(html)
    -- Neovim's temporary folder is private to the user, and is removed on exit.
    local path = vim.fn.tempname() .. ".html"
    vim.fn.writefile(vim.split(html, "\n"), path)
    local _, failure = vim.ui.open(path)
    if failure then
      vim.notify(("Tsunagari: %s. The flow map is at %s"):format(failure, path), vim.log.levels.WARN)
    end
  end)
end

---Lists the places most worth rereading in the location list, and marks them in the text.
---@param hide? boolean Take the marks away instead.
function M.review(hide)
  local window, uri = vim.api.nvim_get_current_win(), vim.uri_from_bufnr(0)
  execute("tsunagari.review", function()
    return { hide = hide or false }
  end, function(places, client)
    if #places == 0 or not vim.api.nvim_win_is_valid(window) then
      return
    end
    local items = vim.tbl_map(function(place)
      local item =
        vim.lsp.util.locations_to_items({ { uri = uri, range = place.range } }, client.offset_encoding)[1]
      return vim.tbl_extend("force", item, { text = place.message })
    end, places)
    vim.fn.setloclist(window, {}, " ", { title = "Tsunagari review", items = items })
    vim.api.nvim_win_call(window, vim.cmd.lwindow)
  end)
end

---Lists the buffer's dismissed findings, and brings back the one that is chosen.
function M.dismissed()
  local bufnr = vim.api.nvim_get_current_buf()
  execute("tsunagari.dismissed", vim.empty_dict, function(places)
    if #places == 0 then
      return vim.notify("Tsunagari: nothing has been dismissed in this essay")
    end
    vim.ui.select(places, {
      prompt = "Undo which dismissal?",
      format_item = function(place)
        return ("%s: %s"):format(place.message, place.excerpt)
      end,
    }, function(place)
      if place and vim.api.nvim_buf_is_valid(bufnr) then
        vim.api.nvim_buf_call(bufnr, function()
          execute("tsunagari.dismiss", function()
            return { rule = place.rule, sentence = place.excerpt, dismissed = false }
          end)
        end)
      end
    end)
  end)
end

---Divides the paragraph nearest the cursor, or a range of lines, into paragraphs.
---@param count? integer Exactly this many.
---@param lines? [integer, integer] The first and last line, counting from 1.
function M.divide(count, lines)
  execute("tsunagari.divide", function(client)
    local range = lines
      and { start = { line = lines[1] - 1, character = 0 }, ["end"] = { line = lines[2], character = 0 } }
    return { range = range or vim.lsp.util.make_range_params(0, client.offset_encoding).range, count = count }
  end)
end

---Reason and re2c share Re:VIEW's extension. Their lines end in semicolons, and they have no headings.
---@param bufnr? integer
---@return string?
local function review_unless_code(_, bufnr)
  local lines = bufnr and vim.api.nvim_buf_get_lines(bufnr, 0, 200, false) or {}
  local function has(pattern)
    return vim.iter(lines):any(function(line)
      return line:find(pattern) ~= nil
    end)
  end
  return (has("^=+[ [{]") or not has(";$")) and "review" or nil
end

---@param options? tsunagari.Options
function M.setup(options)
  options = options or {}
  local settings = options.settings and (options.settings.tsunagari or options.settings)
  settings = settings and next(settings) and settings or nil
  vim.lsp.config("tsunagari", {
    cmd = options.cmd,
    init_options = settings,
    settings = settings and { tsunagari = settings },
    handlers = {
      ["workspace/inlayHint/refresh"] = restart(vim.lsp.inlay_hint),
      ["workspace/codeLens/refresh"] = restart(vim.lsp.codelens),
    },
  })
  vim.filetype.add({ extension = { mdx = "mdx", re = review_unless_code } })

  local group = vim.api.nvim_create_augroup("tsunagari", {})
  vim.api.nvim_create_autocmd("LspAttach", {
    group = group,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == "tsunagari" then
        show_lenses(event.buf, group)
        vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
      end
    end,
  })
  vim.api.nvim_create_user_command("TsunagariFlowMap", M.flow_map, { desc = "Open the essay's flow map" })
  vim.api.nvim_create_user_command("TsunagariDivide", function(call)
    M.divide(tonumber(call.args), call.range > 0 and { call.line1, call.line2 } or nil)
  end, { nargs = "?", range = true, desc = "Divide into paragraphs, optionally exactly N" })
  vim.api.nvim_create_user_command("TsunagariReview", function(call)
    M.review(call.bang)
  end, { bang = true, desc = "List the places to reread; with !, hide their marks" })
  vim.api.nvim_create_user_command("TsunagariDismissed", M.dismissed, { desc = "List dismissed findings" })
  vim.lsp.enable("tsunagari")
end

return M
