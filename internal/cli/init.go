package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/scaffold"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
	"github.com/hookhealth/hookhealth/lua"
)

type initFlags struct {
	dir     string
	force   bool
	config  configFlag
	version versionFlag
}

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init GROUP/KIND",
		Short: "Start a check of your own, or tests for a Lua check that you have",
		Long: `Start a check of your own: a rule file under rules/, and fixtures under checks/.

If the kind's CRD is piped in, the rules start from the phases, conditions and
observedGeneration that its schema has. Objects of the kind that are piped in become the
fixtures. These keep their shape, their numbers, their state and what the check reads. Other
strings, and all credentials, are replaced. Objects of other kinds are counted and left out.

With --config, write only tests, for the Lua check that the config has for the kind: one
for each distinct answer that it gives for the objects.`,
		Example: `  kubectl get databases -A -o yaml | hookhealth init example.com/Database
  hookhealth test checks --rules rules

  kubectl get crd databases.example.com -o yaml | hookhealth init example.com/Database

  kubectl get queues -A -o yaml | hookhealth init example.com/Queue --config argocd-cm.yaml
  hookhealth test checks --config argocd-cm.yaml`,
		Args: usage(1, 1),
	}
	f := &initFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.dir, "out", ".", "write under `DIR`")
	flags.BoolVar(&f.force, "force", false, "replace files that exist")
	f.config.add(cmd, "config", "make tests for the Lua check in `FILE`: argocd-cm, Helm values or an ArgoCD resource")
	f.version.add(flags)
	cmd.RunE = f.run
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, args []string) error {
	if !kindPattern.MatchString(args[0]) {
		return fmt.Errorf("%q is no kind; write it as example.com/Database, without a version", args[0])
	}
	gk := health.GroupKind(args[0])
	noteOddKind(cmd, gk)
	if len(f.config.paths) > 0 {
		return f.adopt(cmd, gk)
	}
	return f.start(cmd, gk)
}

const redactedNote = "in the fixtures, strings that could be secret are replaced with " + redact.Mark +
	"; put back any that a rule of yours will read"

// start writes a new check.
func (f *initFlags) start(cmd *cobra.Command, gk health.GroupKind) error {
	piped, err := readPiped(cmd, gk)
	if err != nil {
		return err
	}
	if len(piped.Objects) == 0 {
		notef(cmd, "no objects were piped in, so the fixtures are made up")
	}
	if health.IsBuiltin(gk) {
		notef(cmd, "these rules would replace hookhealth's own check for %s, which knows that kind better", gk)
	}

	files, notes, err := scaffold.Files(gk, piped)
	if err != nil {
		return err
	}
	if err := writeUnder(cmd, f.dir, files, f.checkFree); err != nil {
		return err
	}
	if len(piped.Objects) > 0 {
		notes = append(notes, redactedNote)
	}
	for _, note := range notes {
		notef(cmd, "%s", note)
	}
	f.noteUnlisted(cmd)
	test := "test"
	if projectOf(cmd) == nil {
		test += fmt.Sprintf(" %s --rules %s", filepath.Join(f.dir, scaffold.ChecksDir), filepath.Join(f.dir, scaffold.RulesDir))
	}
	notef(cmd, "edit the rules, check the expectations, and run: %s", commandLine(cmd, test))
	return nil
}

// adopt writes tests for a check in the configs.
func (f *initFlags) adopt(cmd *cobra.Command, gk health.GroupKind) error {
	script, err := f.script(cmd, gk)
	if err != nil {
		return err
	}
	piped, err := readPiped(cmd, gk)
	if err != nil {
		return err
	}
	if len(piped.Objects) == 0 {
		return errors.New("with --config, the fixtures are made from real objects; pipe some in, as from: kubectl get KIND -A -o yaml")
	}
	adoption, err := scaffold.Adopt(gk, script, piped.Objects)
	if err != nil {
		return err
	}
	if err := writeUnder(cmd, f.dir, adoption.Files, f.checkFree); err != nil {
		return err
	}
	notef(cmd, "%s", redactedNote)
	for _, note := range adoption.Notes {
		notef(cmd, "%s", note)
	}
	f.noteUnlisted(cmd)
	notef(cmd, "objects read: %d; distinct answers: %d", len(piped.Objects), adoption.Answers)

	p := projectOf(cmd)
	if p != nil && health.IsBuiltin(gk) {
		notef(cmd, "hookhealth's own check for %s answers in place of yours, unless exclude in %s lists that kind", gk, p.File)
	}
	test := "test"
	isProjectsConfig := p != nil && !slices.ContainsFunc(f.config.paths, func(path string) bool { return !p.Config.Covers(path) })
	if !isProjectsConfig {
		test += fmt.Sprintf(" %s --config %s", filepath.Join(f.dir, scaffold.ChecksDir), strings.Join(f.config.paths, " --config "))
	}
	if cmd.Flags().Changed("argocd-version") {
		test += " --argocd-version " + f.version.String()
	}
	notef(cmd, "check the expectations, and run: %s", commandLine(cmd, test))
	return nil
}

// script returns the Lua that the configs have for a kind.
func (f *initFlags) script(cmd *cobra.Command, gk health.GroupKind) (*argocdcm.Script, error) {
	if slices.Contains(f.config.paths, input.StdinPath) {
		return nil, errors.New("standard input is for the objects, so --config must name a file")
	}
	if !f.config.isSet() {
		return nil, errors.New("--config needs the name of a file")
	}
	files, err := f.config.parse(cmd)
	if err != nil {
		return nil, err
	}
	scripts, err := argocdcm.LoadScripts(files, lua.Options{Version: f.version.Version})
	if err != nil {
		return nil, err
	}
	found := scripts.Lookup(gk)
	if len(found) == 0 {
		return nil, fmt.Errorf("no Lua check for %s in %s; %s", gk, namesOf(files), otherKinds(gk, scripts))
	}
	if overlap := argocdcm.Overlap(found); overlap != "" {
		notef(cmd, "%s; the tests are of the first", overlap)
	}
	return found[0], nil
}

// otherKinds says what to do about a kind that has no script.
func otherKinds(gk health.GroupKind, scripts *argocdcm.Scripts) string {
	var kinds []health.GroupKind
	for _, script := range scripts.All() {
		kinds = append(kinds, script.GroupKind)
	}
	if meant, isNear := suggest.Closest(gk, kinds); isNear {
		return fmt.Sprintf("did you mean %s?", meant)
	}
	return "to start a new check, leave out --config"
}

// noteUnlisted says how to make the project read the folders that were written, if it would not.
func (f *initFlags) noteUnlisted(cmd *cobra.Command) {
	p := projectOf(cmd)
	if p == nil {
		return
	}
	note := func(folder, field string, setting *project.Setting) {
		folder = filepath.Join(f.dir, folder)
		if setting.Covers(folder) {
			return
		}
		action := "add this line to " + p.File
		if setting != nil {
			action = fmt.Sprintf("replace the field on line %d of %s with", setting.Pos.Line, p.File)
		}
		notef(cmd, "for the other commands to read the folder %s, %s: `%s`", folder, action, p.LineWith(field, setting, folder))
	}
	if !f.config.isSet() {
		note(scaffold.RulesDir, "rules", p.Rules)
	}
	note(scaffold.ChecksDir, "tests", p.Tests)
}

// checkFree refuses a file that exists and is not empty, unless --force is given.
func (f *initFlags) checkFree(file atomicfile.File) error {
	if len(file.Old) > 0 && !f.force {
		return fmt.Errorf("%s exists; choose another folder with --out, or replace it with --force", file.Name)
	}
	return nil
}

// readPiped reads nothing from a terminal, which would wait for the user to type, or
// from an input that is closed.
func readPiped(cmd *cobra.Command, gk health.GroupKind) (scaffold.Input, error) {
	mode := modeOf(cmd.InOrStdin())
	if mode&fs.ModeCharDevice != 0 {
		return scaffold.Input{}, nil
	}
	// A CI job or an editor may leave a pipe open that nothing will ever write to.
	if !mode.IsRegular() {
		notef(cmd, "waiting for objects on standard input; if none are coming, run this again with </dev/null")
	}
	piped, err := scaffold.Read(input.StdinName, cmd.InOrStdin(), gk)
	var others []string
	for _, kind := range slices.Sorted(maps.Keys(piped.Others)) {
		others = append(others, fmt.Sprintf("%d %s", piped.Others[kind], kind))
	}
	if others != nil {
		notef(cmd, "left out the objects of other kinds: %s", strings.Join(others, ", "))
	}
	return piped, err
}

func modeOf(stdin io.Reader) fs.FileMode {
	file, ok := stdin.(*os.File)
	if !ok {
		return fs.ModeNamedPipe
	}
	info, err := file.Stat()
	if err != nil {
		return fs.ModeCharDevice
	}
	return info.Mode()
}
