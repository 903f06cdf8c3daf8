package command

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

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/scaffold"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
	"github.com/hookhealth/hookhealth/lua"
)

// Init starts a check for a kind under a folder. If a config is given, it writes tests for the check there.
func (r Run) Init(gk health.GroupKind, out Out) error {
	r.noteOddKind(gk)
	if r.Config.IsGiven() {
		return r.adopt(gk, out)
	}
	return r.start(gk, out)
}

func checkFree(file atomicfile.File) error {
	return fmt.Errorf("%s exists; choose another folder with --out, or replace it with --force", file.Name)
}

const redactedNote = "in the fixtures, strings that could be secret are replaced with " + redact.Mark +
	"; put back any that a rule of yours will read"

// start writes a new check.
func (r Run) start(gk health.GroupKind, out Out) error {
	piped, err := r.readPiped(gk)
	if err != nil {
		return err
	}
	if len(piped.Objects) == 0 {
		r.Notef("no objects were piped in, so the fixtures are made up")
	}
	if health.IsBuiltin(gk) {
		r.Notef("these rules would replace hookhealth's own check for %s, which knows that kind better", gk)
	}

	files, notes, err := scaffold.Files(gk, piped)
	if err != nil {
		return err
	}
	if err := r.writeUnder(out, files, checkFree); err != nil {
		return err
	}
	if len(piped.Objects) > 0 {
		notes = append(notes, redactedNote)
	}
	r.Note(notes...)
	r.noteUnlisted(out.Dir)
	test := "test"
	if r.Project == nil {
		test += fmt.Sprintf(" %s --rules %s", filepath.Join(out.Dir, scaffold.ChecksDir), filepath.Join(out.Dir, scaffold.RulesDir))
	}
	r.Notef("edit the rules, check the expectations, and run: %s", r.commandLine(test))
	return nil
}

// adopt writes tests for a check in the configs.
func (r Run) adopt(gk health.GroupKind, out Out) error {
	script, err := r.script(gk)
	if err != nil {
		return err
	}
	piped, err := r.readPiped(gk)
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
	if err := r.writeUnder(out, adoption.Files, checkFree); err != nil {
		return err
	}
	r.Note(redactedNote)
	r.Note(adoption.Notes...)
	r.noteUnlisted(out.Dir)
	r.Notef("objects read: %d; distinct answers: %d", len(piped.Objects), adoption.Answers)

	p := r.Project
	if p != nil && health.IsBuiltin(gk) {
		r.Notef("hookhealth's own check for %s answers in place of yours, unless exclude in %s lists that kind", gk, p.File)
	}
	test := "test"
	isProjectsConfig := p != nil && !slices.ContainsFunc(r.Config.Value, func(path string) bool { return !p.Config.Covers(path) })
	if !isProjectsConfig {
		test += fmt.Sprintf(" %s --config %s", filepath.Join(out.Dir, scaffold.ChecksDir), strings.Join(r.Config.Value, " --config "))
	}
	if r.Version.IsGiven() {
		test += " --argocd-version " + r.Version.Value.Full()
	}
	r.Notef("check the expectations, and run: %s", r.commandLine(test))
	return nil
}

// script returns the Lua that the configs have for a kind.
func (r Run) script(gk health.GroupKind) (*argocdcm.Script, error) {
	if slices.Contains(r.Config.Value, input.StdinPath) {
		return nil, errors.New("standard input is for the objects, so --config must name a file")
	}
	if !r.hasConfig() {
		return nil, errors.New("--config needs the name of a file")
	}
	files, err := r.configs()
	if err != nil {
		return nil, err
	}
	scripts, err := argocdcm.LoadScripts(files, nil, lua.Options{Version: r.Version.Value})
	if err != nil {
		return nil, err
	}
	found := scripts.Lookup(gk)
	if len(found) == 0 {
		return nil, fmt.Errorf("no Lua check for %s in %s; %s", gk, namesOf(files), otherKinds(gk, scripts))
	}
	if overlap := argocdcm.Overlap(found); overlap != "" {
		r.Notef("%s; the tests are of the first", overlap)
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
func (r Run) noteUnlisted(dir string) {
	p := r.Project
	if p == nil {
		return
	}
	note := func(folder, field string, setting project.Paths) {
		folder = filepath.Join(dir, folder)
		if setting.Covers(folder) {
			return
		}
		action := "add this line to " + p.File
		if setting.InProject() {
			action = fmt.Sprintf("replace the field on line %d of %s with", setting.Pos.Line, p.File)
		}
		r.Notef("for the other commands to read the folder %s, %s: `%s`", folder, action, p.LineWith(field, setting, folder))
	}
	if !r.Config.IsGiven() {
		note(scaffold.RulesDir, "rules", p.Rules)
	}
	note(scaffold.ChecksDir, "tests", p.Tests)
}

// readPiped reads nothing from a terminal, which would wait for the user to type, or
// from an input that is closed.
func (r Run) readPiped(gk health.GroupKind) (scaffold.Input, error) {
	mode := modeOf(r.Stdin)
	if mode&fs.ModeCharDevice != 0 {
		return scaffold.Input{}, nil
	}
	// A CI job or an editor may leave a pipe open that nothing will ever write to.
	if !mode.IsRegular() {
		r.Notef("waiting for objects on standard input; if none are coming, run this again with </dev/null")
	}
	piped, err := scaffold.Read(kube.Stream(input.StdinName, r.Stdin), gk)
	var others []string
	for _, kind := range slices.Sorted(maps.Keys(piped.Others)) {
		others = append(others, fmt.Sprintf("%d %s", piped.Others[kind], kind))
	}
	if others != nil {
		r.Notef("left out the objects of other kinds: %s", strings.Join(others, ", "))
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
