# Sourced by ./dev: the formatters, the linters and the type checker.

C_FOLDERS=(src tests)
LUA_FOLDERS=(examples/love/{conf,draw,main}.lua lua scripts tests tools)

c_files() { find "${C_FOLDERS[@]}" -name '*.[ch]' -o -name '*.cpp'; }

format() {
  need clang-format
  need_stylua
  cd "$ROOT"
  c_files | xargs clang-format -i
  stylua "${LUA_FOLDERS[@]}"
}

check_types() {
  if need_language_server; then
    lua-language-server --check "$ROOT" --checklevel=Warning --logpath="$ROOT/build/types" | tr '\r' '\n' |
      grep -v '^[ >=]*\([0-9/]*\|Initializing ...\) *$'
  else
    say "types not checked: put lua-language-server (https://luals.github.io) or micromamba on PATH"
    [[ -z ${CI:-} ]]
  fi
}

# Arguments narrow clang-tidy, the slow one, to the paths that match them.
lint() {
  local status=0
  need "${TEST_PACKAGES[@]}" clang-format clang-tidy lua-check
  need_stylua
  build test
  cd "$ROOT"
  c_files | xargs clang-format --dry-run --Werror || status=1
  stylua --check "${LUA_FOLDERS[@]}" || status=1
  luacheck --quiet "${LUA_FOLDERS[@]}" || status=1
  check_types || status=1
  if ! run-clang-tidy -quiet -p "$BUILD" "$@" >"$BUILD/tidy.log" 2>&1; then
    sed 's/\x1b\[[0-9;]*m//g' "$BUILD/tidy.log" | grep -A2 'error:'
    status=1
  fi
  return "$status"
}
