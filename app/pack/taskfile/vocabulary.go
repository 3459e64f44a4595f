package taskfile

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentco/agentco/db/model"
)

// The words that files use for values, in English, Spanish, Portuguese, German and French.
// Each list is separated by commas, and is indexed only when a file is first read.

// ticks are the symbols for work that is done.
const ticks = "✓, ✔, ✅, ☑, 🗹"

// Only a run puts a task in progress, so what was in progress elsewhere is to do here.
//
//nolint:misspell // Not all of it is English.
var statusWords = meanings(map[model.TaskStatus]string{
	model.TaskBacklog: `backlog, open, opened, reopened, new, triage, icebox, idea, draft, deferred, postponed,
		abierta, abierto, reabierta, reabierto, nueva, nuevo,
		aberto, aberta, reaberto, reaberta, novo, nova, lista de pendências,
		offen, neu, erneut geöffnet, wiedereröffnet, Rückstand,
		ouvert, ouverte, rouvert, rouverte, réouvert, réouverte, nouveau, nouvelle`,
	model.TaskTodo: `to do, ready, planned, pending, not started, unstarted, selected for development, in progress, started, doing, wip, in development,
		por hacer, tareas por hacer, pendiente, sin empezar, seleccionado para desarrollo, en curso, en progreso, en proceso, en desarrollo,
		a fazer, para fazer, pendente, itens pendentes, tarefas pendentes, não iniciado, selecionado para desenvolvimento, em andamento, em progresso, em curso, em desenvolvimento,
		zu erledigen, Aufgaben, geplant, nicht begonnen, zur Entwicklung ausgewählt, in Arbeit, in Bearbeitung, wird ausgeführt,
		à faire, non commencé, sélectionné pour le développement, en cours`,
	model.TaskInReview: `in review, review, code review, under review, needs review,
		en revisión, revisión, em revisão, revisão, em análise, in Prüfung, in Überprüfung, wird überprüft, en revue, revue en cours, en cours de revue`,
	model.TaskBlocked: `blocked, on hold, bloqueada, bloqueado, en espera, impedido, em espera, blockiert, bloqué, bloquée, en attente`,
	model.TaskDone: ticks + `, done, closed, resolved, fixed, complete, completed, finished, merged, shipped, released,
		finalizada, finalizado, listo, hecho, hecha, terminada, terminado, completada, completado, cerrada, cerrado, resuelta, resuelto, corregida, corregido,
		concluído, concluída, itens concluídos, feito, feita, fechado, fechada, resolvido, resolvida, corrigido, corrigida,
		fertig, erledigt, geschlossen, abgeschlossen, gelöst, behoben,
		terminé, terminée, fini, finie, fait, faite, fermé, fermée, clos, clôturé, résolu, résolue, corrigé, corrigée`,
	model.TaskCancelled: `cancelled, canceled, duplicate, won't do, won't fix, not planned, rejected, declined, invalid, obsolete, cannot reproduce,
		cancelada, cancelado, duplicada, duplicado, rechazada, rechazado, descartada, descartado, no se hará, no se corregirá, no se puede reproducir,
		rejeitado, rejeitada, não será feito, não vai ser feito, não será corrigido, não é possível reproduzir, não pode ser reproduzido,
		abgebrochen, storniert, abgelehnt, verworfen, Duplikat, wird nicht erledigt, wird nicht gemacht, wird nicht behoben, nicht reproduzierbar,
		annulé, annulée, rejeté, rejetée, refusé, refusée, abandonné, abandonnée, doublon, ne sera pas fait, ne sera pas corrigé, impossible à reproduire`,
})

// A bare number is left unknown: trackers count from 0 or from 1, and in either direction.
var priorityWords = meanings(map[model.Priority]string{
	model.PriorityUrgent: `urgent, highest, blocker, critical, P0,
		urgente, más alta, la más alta, muy alta, máxima, crítica, crítico, bloqueante, bloqueador, bloqueadora, impedimento,
		mais alta, muito alta, altíssima, höchste, am höchsten, sehr hoch, kritisch, dringend, la plus élevée, la plus haute, très haute, critique, bloquant, bloquante`,
	model.PriorityHigh:   `high, major, P1, alta, alto, mayor, maior, hoch, schwer, schwerwiegend, haute, élevée, élevé, majeur, majeure`,
	model.PriorityMedium: `medium, normal, no priority, none, P2, media, medio, mittel, moyenne, moyen, normale`,
	model.PriorityLow: `low, lowest, minor, trivial, P3, P4, baja, bajo, más baja, la más baja, muy baja, mínima, menor, baixa, baixo, mais baixa, muito baixa, baixíssima,
		niedrig, niedrigste, am niedrigsten, sehr niedrig, gering, geringfügig, unwesentlich, basse, faible, la plus basse, la plus faible, très basse, mineur, mineure`,
})

var (
	// isYes and isNo know the answers in a column such as Done, with those that Excel writes for true and false.
	isYes = among(ticks + ", yes, y, true, checked, ok, sí, verdadero, sim, verdadeiro, ja, wahr, oui, vrai")
	isNo  = among(`no, n, false, unchecked, not yet, not done, undone, not completed, unfinished, incomplete, [ ], ☐, ❌, ✗, ✘,
		falso, todavía no, aún no, não, ainda não, nein, falsch, noch nicht, nicht erledigt, non, faux, pas encore, pas fait`)
	// saysNothing knows what programs write for an empty resolution. Jira leaves many closed issues unresolved.
	saysNothing = among("-, –, —, null, none, 0%, 0001-01-01T00:00:00Z, unresolved, sin resolver, não resolvido, nicht erledigt, ungelöst, non résolu")
	// closesUndone knows the resolutions that cancel a closed task, and could also describe an open one.
	closesUndone = among("incomplete, not a bug, works as designed, incompleta, incompleto, unvollständig, incomplet, incomplète")
	// hintsAtOpenWork knows single words by which a status of a team's own shows that work is left.
	hintsAtOpenWork = among(`not, almost, partly, partially, needs, ready, awaiting, waiting, pending, reopened, progress, review, test, testing, QA, UAT, except, but,
		no, sin, casi, para, pendiente, espera, esperando, revisión, pruebas, não, sem, quase, pendente, aguardando, teste, testes,
		nicht, fast, teilweise, bereit, warten, wartet, Prüfung, non, pas, presque, prêt, attente, recette`)
)

// meanings returns a lookup of the value that a text stands for, which is empty for an unknown text.
func meanings[V ~string](words map[V]string) func(text string) V {
	index := sync.OnceValue(func() map[string]V {
		index := map[string]V{}
		for value, list := range words {
			for word := range strings.SplitSeq(list, ",") {
				index[valueKey(word)] = value
			}
		}
		return index
	})
	return func(text string) V { return index()[valueKey(text)] }
}

// among returns a test of whether a text is in a list.
func among(list string) func(text string) bool {
	lookup := meanings(map[string]string{"listed": list})
	return func(text string) bool { return lookup(text) != "" }
}

// valueKey is fold for a value. It keeps what changes a value's meaning:
// "Done?" and "❌ Done" are not Done, and 10.0% is not 100%.
func valueKey(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, emojiSelector, ""))
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return strings.Join(strings.Fields(text), "")
	}
	if strings.ContainsAny(text, "?¿~≈≠¬½☐⬜❌❎✗✘🚫⛔⏳❓") || strings.HasPrefix(text, "!") || strings.HasPrefix(text, "[ ]") {
		return fold(text) + "?"
	}
	return fold(text)
}

// emojiSelector follows a symbol that is to be drawn in colour.
const emojiSelector = "\uFE0F"

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

// soundsOpen reports whether an unknown status, such as "Ready for QA" or "Done?", says that work is left.
func soundsOpen(text string) bool {
	return strings.HasSuffix(valueKey(text), "?") || isNo(text) || slices.ContainsFunc(wordsOf(text), hintsAtOpenWork)
}
