-- Edits a.yaml as a person would, through Neovim's own client, and prints what it saw as JSON.
local seen = {}

local function wait_until(what, condition)
  assert(vim.wait(60000, condition, 5), "waited in vain for " .. what)
end

local function line()
  return vim.api.nvim_get_current_line()
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return answer.result
end

local function edit()
  wait_until("the server", function()
    return next(vim.lsp.buf_get_clients(0)) ~= nil
  end)
  vim.cmd("%substitute/when: go/when: og/")
  wait_until("a finding", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local finding = vim.diagnostic.get(0)[1]
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  seen.marked = line():sub(finding.col + 1, finding.end_col)
  seen.offered = vim.tbl_map(function(item)
    return item.label
  end, ask("completion"))

  vim.ui.select = function(items, _, choose)
    choose(items[1], 1)
  end
  vim.lsp.buf.code_action()
  wait_until("the mend", function()
    return #vim.diagnostic.get(0) == 0
  end)
  seen.mended = line()
  seen.hover = ask("hover").contents.value
  seen.outline = vim.tbl_map(function(symbol)
    return symbol.name
  end, ask("documentSymbol"))

  vim.lsp.buf.definition()
  wait_until("the jump", function()
    return vim.fn.expand("%:t") ~= "a.yaml"
  end)
  seen.definition = { vim.fn.expand("%:t"), unpack(vim.api.nvim_win_get_cursor(0)) }
  vim.lsp.buf.rename("leave_now")
  wait_until("the new name", function()
    return line():find("leave_now") ~= nil
  end)
  vim.cmd("wall")

  local _, client = next(vim.lsp.buf_get_clients(0))
  client.config.on_exit = function(status)
    seen.exit = status
  end
  client.stop()
  wait_until("the server's end", function()
    return seen.exit ~= nil
  end)
end

local is_done, problem = pcall(edit)
io.stdout:write(vim.json.encode(seen))
io.stderr:write(problem or "")
vim.cmd(is_done and "qall!" or "cquit")
