package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands, flags and formats",
		ArgsUsage: "bash|zsh|fish|powershell",
		Description: `Examples:
   source <(cpnx completion bash)
   cpnx completion fish > ~/.config/fish/completions/cpnx.fish
   cpnx completion powershell | Out-String | Invoke-Expression`,
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 1, 1); err != nil {
				return err
			}
			w := c.App.Writer
			switch c.Args().First() {
			case "zsh":
				fmt.Fprintln(w, "autoload -U +X compinit bashcompinit && compinit && bashcompinit")
				fallthrough
			case "bash":
				completeBash(w, c.App)
			case "fish":
				completeFish(w, c.App)
			case "powershell":
				completePowerShell(w, c.App)
			default:
				return usageError(c, "completion takes %s", c.Command.ArgsUsage)
			}
			return nil
		},
	}
}

func commandWords(app *cli.App) (words []string) {
	for _, command := range app.VisibleCommands() {
		words = append(words, command.Name)
	}
	return words
}

func flagWords(command *cli.Command) (words []string) {
	for _, flag := range command.VisibleFlags() {
		words = append(words, "--"+flag.Names()[0])
	}
	return words
}

// The scripts hold their word lists, and leave file names to the shell.

func completeBash(w io.Writer, app *cli.App) {
	fmt.Fprint(w, "_cpnx() {\n  local typed=${COMP_WORDS[COMP_CWORD]} offered=\n")
	fmt.Fprintf(w, "  if ((COMP_CWORD == 1)); then\n    offered='%s'\n", strings.Join(commandWords(app), " "))
	fmt.Fprint(w, "  elif [[ ${COMP_WORDS[1]} == convert && ${COMP_WORDS[COMP_CWORD-1]} == --to ]]; then\n")
	fmt.Fprintf(w, "    offered='%s'\n", strings.Join(targetNames(), " "))
	fmt.Fprint(w, "  elif [[ $typed == -* ]]; then\n    case ${COMP_WORDS[1]} in\n")
	for _, command := range app.VisibleCommands() {
		fmt.Fprintf(w, "      %s) offered='%s' ;;\n", command.Name, strings.Join(flagWords(command), " "))
	}
	fmt.Fprint(w, "    esac\n  fi\n  COMPREPLY=($(compgen -W \"$offered\" -- \"$typed\"))\n}\n")
	fmt.Fprint(w, "complete -o default -F _cpnx cpnx\n")
}

func completeFish(w io.Writer, app *cli.App) {
	fmt.Fprintf(w, "complete -c cpnx -n __fish_use_subcommand -f -a '%s'\n", strings.Join(commandWords(app), " "))
	for _, command := range app.VisibleCommands() {
		if flags := flagWords(command); flags != nil {
			options := strings.ReplaceAll(" "+strings.Join(flags, " "), " --", " -l ")
			fmt.Fprintf(w, "complete -c cpnx -n '__fish_seen_subcommand_from %s'%s\n", command.Name, options)
		}
	}
	targets := strings.Join(targetNames(), " ")
	fmt.Fprintf(w, "complete -c cpnx -n '__fish_seen_subcommand_from convert' -l to -x -a '%s'\n", targets)
}

func completePowerShell(w io.Writer, app *cli.App) {
	fmt.Fprint(w, "Register-ArgumentCompleter -Native -CommandName cpnx -ScriptBlock {\n")
	fmt.Fprint(w, "  param($typed, $line)\n  $flags = @{\n")
	for _, command := range app.VisibleCommands() {
		fmt.Fprintf(w, "    '%s' = '%s'\n", command.Name, strings.Join(flagWords(command), " "))
	}
	fmt.Fprintf(w, "  }\n  $targets = '%s'\n", strings.Join(targetNames(), " "))
	fmt.Fprint(w, `  $words = @($line.CommandElements | ForEach-Object { "$_" })
  $offered = @()
  if ($words.Count -eq 1 -or ($words.Count -eq 2 -and $typed)) { $offered = $flags.Keys }
  elseif ($words[1] -eq 'convert' -and $words[$(if ($typed) { -2 } else { -1 })] -eq '--to') {
    $offered = $targets -split ' '
  }
  elseif ($typed -like '-*') { $offered = $flags[$words[1]] -split ' ' }
  $offered | Where-Object { $_ -like "$typed*" } | Sort-Object
}
`)
}
