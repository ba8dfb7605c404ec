// Each script hands the words typed so far to `leftoff __complete`, which answers with a candidate and its
// description on each line, or with ":files" or ":folders" for the shell to complete. So no script goes out of date.
export const COMPLETION_SCRIPTS = {
  bash: `_leftoff() {
  local word=\${COMP_WORDS[COMP_CWORD]} line
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      '') ;;
      :files) compopt -o default 2>/dev/null ;;
      :folders) compopt -o dirnames 2>/dev/null ;;
      *) printf -v line %q "\${line%%$'\\t'*}"; COMPREPLY+=("$line") ;;
    esac
  done < <(leftoff __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "$word" 2>/dev/null)
}
complete -F _leftoff leftoff
`,
  zsh: `#compdef leftoff
_leftoff() {
  local line
  local -a candidates
  for line in \${(f)"$(leftoff __complete -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"}; do
    case $line in
      :files) _files; return ;;
      :folders) _files -/; return ;;
      *) candidates+=("\${\${line//:/\\\\:}/$'\\t'/:}") ;;
    esac
  done
  _describe -V leftoff candidates
}
if [[ $funcstack[1] == _leftoff ]]; then _leftoff "$@"; else compdef _leftoff leftoff; fi
`,
  fish: `function __leftoff_complete
    set -l word (commandline --current-token --cut-at-cursor)
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -e words[1]
    for line in (leftoff __complete -- $words "$word" 2>/dev/null)
        switch $line
            case :files
                __fish_complete_path "$word"
            case :folders
                __fish_complete_directories "$word"
            case '*'
                printf '%s\\n' $line
        end
    end
end
complete --command leftoff --no-files --keep-order --arguments '(__leftoff_complete)'
`,
};
