local M = { binary = assert(vim.env.TSUNAGARI, "set TSUNAGARI to the binary") }

function M.wait(what, condition)
  assert(vim.wait(20000, condition, 20), "timed out waiting for " .. what)
end

function M.sample(name)
  return vim.fn.readfile("editors/essays/" .. name)
end

function M.open(path, lines)
  if lines then
    vim.fn.writefile(lines, path)
  end
  vim.cmd.edit(path)
  M.wait("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
end

function M.find(text)
  assert(vim.fn.search(text, "cw") > 0, text .. " is not in the buffer")
end

function M.flagged(text)
  return vim.iter(vim.diagnostic.get(0)):any(function(found)
    return vim.startswith(
      vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1],
      text
    )
  end)
end

function M.wait_flagged(text, wanted)
  M.wait((wanted and "a finding on " or "no finding on ") .. text, function()
    return M.flagged(text) == wanted
  end)
end

function M.act(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

return M
