package taskfile

import (
	"slices"
	"strings"
	"sync"
)

// jiraKeyNames are what Jira calls the column of an issue's key. A file with one of them is Jira's.
const jiraKeyNames = `Issue key, Work item key, Clave de incidencia, Clave de la incidencia, Clave de actividad,
	Chave da item, Chave do item, Chave do problema, Vorgangsschlüssel, Clé de ticket, Clé du ticket`

// usual gives the names of each field's columns in English, Spanish, Portuguese, German and French.
// Where a field is single, the earliest name wins.
//
//nolint:misspell // Not all of it is English.
var usual = []struct {
	field  Field
	single bool
	names  string
}{
	{Title, true, `Title, Summary, Task name, Task title, Issue title, Task, Name, Subject, Item, To do,
		Resumen, Resumo, Zusammenfassung, Résumé, Título, Titel, Titre, Tarea, Tarefa, Aufgabe, Tâche`},
	{Description, true, "Description, Body, Details, Notes, Text below, Descripción, Descrição, Beschreibung, Notas, Notizen"},
	{Status, true, "Status, State, Box, Estado, État, Statut"},
	{Resolution, false, `Resolution, State reason, Status category, Closed, Closed at, Completed, Completed at, Complete, Canceled, Cancelled, Done, Finished, Is done, Is completed,
		Resolución, Categoría de estado, Hecho, Hecha, Completada, Completado, Terminada, Terminado,
		Resolução, Categoria do status, Categoria de status, Feito, Concluído, Concluída,
		Lösung, Statuskategorie, Erledigt, Fertig, Catégorie d'état, Fait, Terminé, Terminée`},
	{Priority, true, "Priority, Prioridad, Prioridade, Priorität, Priorité"},
	{Assignee, true, `Assignee, Assignees, Assigned to, Assignee agent id, Owner, Agent,
		Persona asignada, Responsável, Zugewiesene Person, Bearbeiter, Personne assignée, Responsable`},
	{Reviewer, true, "Reviewer, Reviewer agent id"},
	{Project, true, "Project, Project name, Nombre del proyecto, Proyecto, Nome do projeto, Projeto, Projektname, Projekt, Nom du projet, Projet"},
	{ID, false, jiraKeyNames + `, ID, Key, Issue id, Work item id, Task id, UUID, Identifier, Number,
		ID de la incidencia, ID de incidencia, Clave, ID da item, ID do item, ID do problema, Chave, Vorgangs-ID, Schlüssel, ID de ticket, ID du ticket, Clé`},
	{Parent, false, `Parent, Parent issue, Parent id, Parent key, Parent task, Parent task id, Epic Link, Custom field (Epic Link),
		Principal, Clave principal, ID principal, Custom field (Enlace de épica), Pai, Chave pai, ID pai, Custom field (Link do épico),
		Übergeordnet, Übergeordnete ID, Übergeordneter Schlüssel, Custom field (Epic-Verknüpfung), Clé parent, ID parent, Custom field (Lien d'épopée)`},
	{BlockedBy, false, "Blocked by, Blockers, Blocker ids, Depends on, Dependencies, Bloqueada por, Bloqueado por, Blockiert durch, Bloqué par"},
	{Blocks, false, "Blocks, Blocking"},
	{Comment, false, "Comment, Comments, Comentario, Comentarios, Comentar, Kommentar, Kommentare, Commentaire, Commentaires"},
	{Criterion, false, `Criteria, Acceptance criteria, Custom field (Acceptance criteria), Test strategy,
		Criterios de aceptación, Critérios de aceitação, Critérios de aceite, Akzeptanzkriterien, Critères d'acceptation`},
	{CriterionCommand, false, ""},
	{Detail, false, `Labels, Label, Tags, Issue type, Work type, Type, Components, Component, Milestone, Project milestone, Fix versions, Sprint, Cycle name,
		Due date, Estimate, Custom field (Story Points), Custom field (Story point estimate), Environment, URL,
		Tipo de incidencia, Tipo de actividad, Tipo, Etiquetas, Componentes, Versiones corregidas, Fecha de vencimiento, Entorno,
		Tipo de item, Tipo do item, Tipo de problema, Categorias, Rótulos, Versões corrigidas, Data de entrega, Data limite, Ambiente,
		Vorgangstyp, Stichwörter, Komponenten, Lösungsversionen, Fälligkeitsdatum, Umgebung,
		Type de ticket, Étiquettes, Composants, Versions corrigées, Date d'échéance, Environnement`},
	{Ignore, false, ""},
}

type rankedField struct {
	field Field
	rank  int
}

var fieldsByName = sync.OnceValue(func() map[string]rankedField {
	index := map[string]rankedField{}
	for _, u := range usual {
		for i, name := range strings.Split(u.names, ",") {
			ranked := rankedField{field: u.field}
			if u.single {
				ranked.rank = i + 1
			}
			index[fold(name)] = ranked
		}
	}
	delete(index, "")
	return index
})

var isJiraKey = among(jiraKeyNames)

// customFieldPrefixes are folded, and stand before the name of a field that a Jira site has added.
var customFieldPrefixes = []string{"campopersonalizado", "benutzerdefiniertefelder", "benutzerdefiniertesfeld", "champspersonnalises", "champpersonnalise"}

// usualField returns the field of a folded name. Of a single field's names, one of a lower rank wins.
func usualField(folded string) (field Field, rank int) {
	for _, prefix := range customFieldPrefixes {
		if name, found := strings.CutPrefix(folded, prefix); found {
			folded = "customfield" + name
		}
	}
	if ranked, found := fieldsByName()[folded]; found {
		return ranked.field, ranked.rank
	}
	return linkField(folded), 0
}

// linkField reads the name of a column of Jira's links, such as "Inward issue link (Blocks)". Its
// translations change between versions, so only the kind of link and the word for its direction count.
func linkField(folded string) Field {
	endsIn := func(kind string) bool { return strings.HasSuffix(folded, kind) }
	has := func(direction string) bool { return strings.Contains(folded, direction) }
	switch {
	case !slices.ContainsFunc([]string{"blocks", "bloquea", "bloqueia", "blockiert", "bloque"}, endsIn):
		return Ignore
	case slices.ContainsFunc([]string{"inward", "entrant", "entrada", "intern", "eingehend"}, has):
		return BlockedBy
	case slices.ContainsFunc([]string{"outward", "saliente", "salida", "saida", "extern", "ausgehend", "sortant"}, has):
		return Blocks
	}
	return Ignore
}
