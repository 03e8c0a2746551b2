# shellcheck shell=bash
# Completion for mailvane and mailvane-milter. Commands and options come from their own --help.

_mailvane() {
    local program=$1 word=$2 previous=$3 choices
    local help=("$program" --help)

    [[ $program != *-milter && $COMP_CWORD -gt 1 ]] && help=("$program" "${COMP_WORDS[1]}" --help)
    if [[ $previous == --method ]]; then
        choices="combined imcm sr nb"
    elif [[ $word == -* ]]; then
        choices=$("${help[@]}" 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    elif [[ $program != *-milter && $COMP_CWORD -eq 1 ]]; then
        choices=$("${help[@]}" 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')
    fi
    # With no choices, bash offers file names.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _mailvane mailvane mailvane-milter
