package files

import (
	"maps"
	"slices"
	"strings"
)

// entryQuota is what a new file or directory takes of a quota, as it takes a block of a disk.
const entryQuota = 4096

// account is how much of a mount's quota this run has spent on one file or directory.
type account struct {
	// name is the file's in its mount, or "" once it is removed.
	name  string
	spent int64
	// users counts the connections to the file. A removed file takes room on the disk until the last has closed.
	users int
	// handles counts the open handles, which find the file by this name when they connect again.
	handles int
}

func (tr *Tree) accountOf(m *mount, name string) *account {
	if m.accounts[name] == nil {
		tr.nameAccount(m, &account{}, name)
	}
	return m.accounts[name]
}

// openAccount returns the account of a name. The caller ends its use with closeAccount.
func (tr *Tree) openAccount(m *mount, name string) *account {
	a := tr.accountOf(m, name)
	a.users++
	return a
}

func (tr *Tree) nameAccount(m *mount, a *account, name string) {
	tr.t.Charge(entrySize + len(name))
	a.name = strings.Clone(name)
	m.accounts[a.name] = a
}

func (m *mount) closeAccount(a *account) {
	if a.users--; a.users == 0 && a.name == "" {
		m.used, a.spent = max(m.used-a.spent, 0), 0
	}
	m.dropIfUnused(a)
}

func (m *mount) dropIfUnused(a *account) {
	if a.users == 0 && a.handles == 0 && a.spent == 0 {
		delete(m.accounts, a.name)
	}
}

// grow takes bytes from a mount's quota, or gives them back if the count is negative.
func (tr *Tree) grow(m *mount, a *account, count int64) error {
	if count > m.Quota-m.used {
		tr.t.NoteGap("writing more than the quota of " + m.Path)
		return errQuota
	}
	m.used, a.spent = max(m.used+count, 0), max(a.spent+count, 0)
	return nil
}

// refund gives back what was spent on a name that has been removed.
func (tr *Tree) refund(m *mount, name string) {
	a := tr.openAccount(m, name)
	delete(m.accounts, name)
	a.name = ""
	m.closeAccount(a)
}

// moveAccounts follows a rename, which replaces whatever had the new name.
func (tr *Tree) moveAccounts(m *mount, from, to string, isDir bool) {
	tr.refund(m, to)
	names := []string{from}
	if isDir {
		names = slices.Collect(maps.Keys(m.accounts))
	}
	for _, name := range names {
		tr.t.Spend(nameOps + len(name)/8)
		if a := m.accounts[name]; a != nil && isWithin(name, from) {
			delete(m.accounts, name)
			tr.nameAccount(m, a, to+name[len(from):])
		}
	}
}
