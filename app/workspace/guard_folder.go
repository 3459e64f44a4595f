package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FolderUse says how a sandbox uses one of the person's own folders.
type FolderUse struct {
	Dir      string
	Writable bool
	// Private are folders, such as the home folder, that are no project. A repository that contains one is not shown.
	Private []string
	// CanReplace is set if the sandbox can show a stand-in in the place of the repository.
	CanReplace bool
}

// GuardFolder readies one of the person's folders for the sandbox of holder, which is a run or a shell.
func (g Git) GuardFolder(ctx context.Context, holder string, use FolderUse) (View, error) {
	view, kept := View{Folder: use.Dir}, guard{Folder: use.Dir, Watched: map[string]string{}}
	if err := removeAll(g.guardPath(holder)); err != nil {
		return view, err
	}
	// What a killed shell has left would be taken for the work of a live sandbox.
	if err := g.EndAbandonedGuards(ctx); err != nil {
		return view, err
	}
	var protected []string
	r, err := g.openPlain(ctx, use.Dir)
	if err != nil || slices.ContainsFunc(use.Private, func(private string) bool { return isWithin(r.dir, private) }) || g.madeInSandbox(r.dir) {
		// Without git there is no name to commit under either.
		config, _ := g.in(ctx, filepath.VolumeName(use.Dir)+string(filepath.Separator)).configEntries()
		g.viewGlobalConfig(&view, config)
	} else {
		config, err := r.showRepository(holder, use, &view, &kept)
		if err != nil {
			return view, err
		}
		protected = r.programFiles(config)
	}
	if !use.Writable {
		return view, nil
	}
	found := inventoryBefore(use.Dir)
	if err := found.unshare(); err != nil {
		return view, err
	}
	kept.Settings = append([]string{}, found.settings...)
	for _, path := range slices.Concat(found.settings, protected) {
		kept.protect(&view, path)
	}
	kept.protectRepositories(&view, found.repositories)
	if use.CanReplace {
		for _, entry := range found.repositories {
			if filepath.Dir(entry) != kept.Top && isPlain(entry) {
				if err := g.coverLogins(&view, holder, entry, entry); err != nil {
					return view, err
				}
			}
		}
	}
	return view, g.rememberGuard(holder, kept)
}

// madeInSandbox reports whether a work tree has appeared in a folder that a sandbox is writing just now.
func (g Git) madeInSandbox(top string) bool {
	holders, _ := os.ReadDir(g.guardPath(""))
	return slices.ContainsFunc(holders, func(holder fs.DirEntry) bool {
		var other guard
		own, _ := gitFolders(top)
		return readJSON(g.guardPath(holder.Name(), guardFile), &other) == nil && isWithin(other.Folder, top) && !slices.Contains(other.Theirs, fileID(own))
	})
}

// showRepository adds the repository of a folder to a view, and returns its configuration.
func (r repository) showRepository(holder string, use FolderUse, view *View, kept *guard) ([]configEntry, error) {
	kept.Top, kept.Common, kept.Own = r.dir, r.common, r.own
	if r.dir != use.Dir {
		view.Overlays, view.Around = append(view.Overlays, Overlay{Path: r.dir}), r.dir
		hidden, err := r.ignoredAround(use.Dir)
		if err != nil {
			return nil, err
		}
		view.Hidden = hidden
	}
	if use.CanReplace {
		return r.makeStandIn(holder, use.Writable, view, kept)
	}
	// The sandbox gets the repository itself, without what would run outside.
	config, err := r.person.configEntries()
	r.viewGlobalConfig(view, config)
	view.Read = append(view.Read, r.borrowed()...)
	for _, folder := range slices.Compact([]string{r.common, r.own}) {
		view.Overlays = append(view.Overlays, Overlay{Path: folder, Writable: use.Writable})
		for _, name := range []string{"config", "config.worktree", "commondir", "hooks", "info", "modules", "objects/info"} {
			view.Overlays = append(view.Overlays, Overlay{Path: filepath.Join(folder, name)})
		}
	}
	if r.own == r.common {
		view.Overlays = append(view.Overlays, Overlay{Path: filepath.Join(r.common, "worktrees")})
	}
	return config, err
}

// protect keeps a path in the folder as it is. What is there becomes read-only. A link, or a
// path that is missing, cannot be mounted, and is looked at again when the sandbox has ended.
func (kept *guard) protect(view *View, path string) {
	inRepository := func(path string) bool { return kept.Top != "" && isWithin(filepath.Join(kept.Top, ".git"), path) }
	if path = filepath.Join(canonical(filepath.Dir(path)), filepath.Base(path)); !isPlain(path) && isWithin(kept.Folder, path) && !inRepository(path) {
		kept.Watched[path], _ = os.Readlink(path)
	}
	path = canonical(path)
	if path == kept.Folder || !isWithin(kept.Folder, path) || inRepository(path) || !isPlain(path) {
		return
	}
	view.Overlays = append(view.Overlays, Overlay{Path: path})
	view.Protected = append(view.Protected, strings.TrimPrefix(path, kept.Folder+string(filepath.Separator)))
	// A folder that is mounted cannot be moved away, to put another in its place.
	for dir := filepath.Dir(path); dir != kept.Folder; dir = filepath.Dir(dir) {
		view.Overlays = append(view.Overlays, Overlay{Path: dir, Writable: true})
	}
}

// protectRepositories notes the repositories that the folder has now, and makes the nested ones read-only.
func (kept *guard) protectRepositories(view *View, entries []string) {
	for _, entry := range entries {
		own, _ := gitFolders(filepath.Dir(entry))
		own = canonical(own)
		kept.Theirs = append(kept.Theirs, fileID(own))
		if filepath.Dir(entry) == kept.Top {
			continue
		}
		for _, path := range slices.Compact([]string{entry, own}) {
			if isWithin(kept.Folder, path) && isPlain(path) && (kept.Top == "" || !isWithin(kept.Common, path)) {
				view.Overlays = append(view.Overlays, Overlay{Path: path})
			}
		}
	}
}

// isWithin reports whether a path is a folder itself, or below it.
func isWithin(folder, path string) bool {
	way, err := filepath.Rel(folder, path)
	return err == nil && folder != "" && filepath.IsLocal(way)
}
