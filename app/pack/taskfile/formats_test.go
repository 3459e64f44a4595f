package taskfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/agentco/agentco/db/model"
)

func TestJiraExportArrivesInItsUsersLanguage(t *testing.T) {
	for language, file := range map[string]string{
		"German":                       sample("jira-de.csv"),
		"German with separate accents": norm.NFD.String(sample("jira-de.csv")),
		"German, saved by pandas":      strings.ReplaceAll(sample("jira-de.csv"), ",501,Fertig", ",501.0,Fertig"),
		"Spanish": `Resumen,Clave de incidencia,ID de la incidencia,Tipo de Incidencia,Estado,Nombre del proyecto,Prioridad,Resolución,Persona asignada,Descripción,Enlace de incidencia entrante (Blocks),Principal
Kasse,K-1,501,Epic,En curso,Laden,Más alta,,,"Schneller, für alle",,
Bon,K-2,502,Tarea,Finalizada,Laden,Alta,Listo,Ada,,,501
Scheck,K-3,503,Tarea,Cerrada,Laden,Baja,No se hará,,,,501
Karte,K-4,504,Subtarea,Tareas por hacer,Laden,Media,,,,K-2,501`,
		"Portuguese": `Resumo,Chave da item,ID da item,Tipo de item,Status,Nome do projeto,Prioridade,Resolução,Responsável,Descrição,Link de item externo (Blocks),Chave pai
Kasse,K-1,501,Epic,Em andamento,Laden,Mais alta,,,"Schneller, für alle",,
Bon,K-2,502,Tarefa,Concluído,Laden,Alta,Itens concluídos,Ada,,K-4,K-1
Scheck,K-3,503,Tarefa,Fechado,Laden,Baixa,Não será feito,,,,K-1
Karte,K-4,504,Subtarefa,Tarefas pendentes,Laden,Média,,,,,K-1`,
		"French": `Résumé,Clé de ticket,ID de ticket,Type de ticket,État,Nom du projet,Priorité,Résolution,Personne assignée,Description,Lien du ticket entrant (Blocks),Clé parent
Kasse,K-1,501,Epic,En cours,Laden,La plus élevée,,,"Schneller, für alle",,
Bon,K-2,502,Tâche,Terminé(e),Laden,Élevée,Terminé,Ada,,,K-1
Scheck,K-3,503,Tâche,Fermée,Laden,Basse,Ne sera pas fait,,,,K-1
Karte,K-4,504,Sous-tâche,A faire,Laden,Moyenne,,,,K-2,K-1`,
	} {
		c := newCompany(t)
		report := c.imports(file)
		assert.Equal(t, "Jira", report.Source, language)
		assert.Equal(t, []string{
			"Kasse|todo|urgent||Laden", "Bon|done|high|Ada|Laden|Kasse", "Scheck|cancelled|low||Laden|Kasse", "Karte|todo|medium||Laden|Kasse|Bon",
		}, c.outline(), language)
		assert.Equal(t, "Schneller, für alle", norm.NFC.String(c.tasks()[0].Description), language)
		assert.Regexp(t, `^Imported from K-1\n\n[^:]+: Epic$`, bodies(c.tasks()[0])[0], language)
		// The same site, exported by a colleague who has it in English.
		assert.Zero(t, c.imports("Summary,Issue key\nTill,K-1").New, language)
	}
}

func TestMarkdownWithFrontMatterIsOneTask(t *testing.T) {
	c := newCompany(t)
	c.imports(sample("backlog-task.md"))
	require.Equal(t, []string{"Email the receipt|backlog|high|Ada"}, c.outline())
	task := c.tasks()[0]
	require.Equal(t, "Guests of the café ask for one.\n\n## Plan\n\n- [ ] Pick a template", task.Description)
	require.Equal(t, model.Strings{"It lists each item", "It arrives within a minute"}, task.Criteria)
	require.Equal(t, []string{"Imported from TASK-12\n\nlabels: mail, checkout"}, bodies(task))

	const joined = "---\nid: task-12.1\ntitle: Layout: one page\nparent_task_id: task-12\nstatus: Done\n---\nNarrow.\n\n---\n\nNote: no logo.\n" +
		"---\nid: task-13\nstatus: To Do\ndependencies:\n  - task-12\n  - TASK-12.1\n---\n# Print the receipt\n```\n---\ntitle: An example\n---\n```\n"
	c.imports(joined)
	require.Equal(t, []string{"Layout: one page|done|medium|||Email the receipt", "Print the receipt|todo|medium||||Email the receipt,Layout: one page"}, c.outline()[1:])
	require.Equal(t, "Narrow.\n\n---\n\nNote: no logo.", c.tasks()[1].Description)
	require.Zero(t, c.imports(sample("backlog-task.md")+joined).New)
	require.Equal(t, 1, c.imports("---\nid: task-12\ntitle: A task of another repository\n---\n").New)

	for file, want := range map[string]string{
		strings.Replace(sample("backlog-task.md"), "high\n---", "high", 1): "line 1: the front matter is never closed",
		"My notes\n" + sample("backlog-task.md"):                           "line 1: there is text above the front matter",
		"---\ntitle: A\n---\n---\ntitle: B\nid: 2\nstray\n---\n":           "line 7:",
	} {
		_, err := c.try(file)
		assert.ErrorContains(t, err, want)
	}
}

func TestChecklistWithFrontMatterStaysAChecklist(t *testing.T) {
	c := newCompany(t)
	c.imports("---\ntitle: Opening day\nstatus: draft\n---\n- [ ] Sand\n- [x] Paint\n")
	require.Equal(t, []string{"Sand|backlog|medium", "Paint|done|medium"}, c.outline())
}

func TestLegendIsNoTaskAndSaysWhatItsMarksMean(t *testing.T) {
	c := newCompany(t)
	report := c.imports(sample("legend.md"))
	require.Equal(t, []string{"Sign the lease|done|medium", "Paint the walls|todo|medium", "Hire a cook|backlog|medium"}, c.outline())
	require.Contains(t, report.Notes, `Line 5: "In progress" explains the mark [-], and is no task.`)

	for file, want := range map[string][]string{
		"**Key:**\n- [A] for Ada\n- [B] a bug\n- [ ] Open the shop":                            {"Open the shop|backlog|medium"},
		"- [ ] = to do\n- [x] = done\n\n- [x] Sand":                                            {"Sand|done|medium"},
		"- [x] Sand\n## Legend\n- [ ] Nobody has started it\n- [x] It is finished and checked": {"Sand|done|medium"},
		"## Legend\n- [ ] Colour the roads\n- [x] Draw its box":                                {"Colour the roads|backlog|medium", "Draw its box|done|medium"},
		"## Key\n- [ ] Rotate it\n- [x] Make it":                                               {"Rotate it|backlog|medium", "Make it|done|medium"},
		"- [x] Triage\n- [ ] Review":                                                           {"Triage|done|medium", "Review|backlog|medium"},
		"## Models\n- [P] Order\n- [S] Guest":                                                  {"Order|backlog|medium", "Guest|backlog|medium"},
	} {
		other := newCompany(t)
		other.imports(file)
		assert.Equal(t, want, other.outline(), file)
	}
}

func TestTaskMastersFileArrivesWithTagsSubtasksAndDependencies(t *testing.T) {
	c := newCompany(t)
	report := c.imports(sample("task-master.json"))
	require.Equal(t, []string{
		"Store the orders|done|high",
		"Show the orders|todo|low||||Store the orders",
		"Query|done|medium|||Show the orders",
		"Table|todo|medium|||Show the orders|Query",
		"Paging|backlog|medium|||Show the orders|Table",
		"Count the stamps|in_review|medium||loyalty",
		"Show the orders|todo|medium||loyalty||Count the stamps",
	}, c.outline())
	require.Empty(t, report.Notes)
	require.Equal(t, "One table.\n\nIndex it by day.", c.tasks()[0].Description)
	require.Equal(t, model.Strings{"An order survives a restart"}, c.tasks()[0].Criteria)
	require.Zero(t, c.imports(sample("task-master.json")).New)

	for file, want := range map[string][]string{
		// Before tags. A subtask waits for a task if no sibling has that number.
		`{"tasks":[{"id":7,"title":"A","dependencies":[],"subtasks":[]},{"id":8,"title":"B","dependencies":[],"subtasks":[{"id":1,"title":"C","dependencies":[7]}]}]}`: {
			"A|backlog|medium", "B|backlog|medium", "C|backlog|medium|||B|A",
		},
		`{"data":{"tasks":[{"title":"A","subtasks":[{"title":"B","subtasks":[{"title":"C"}]}]}]}}`: {"A|backlog|medium", "B|backlog|medium|||A", "C|backlog|medium|||B"},
	} {
		other := newCompany(t)
		other.imports(file)
		assert.Equal(t, want, other.outline(), file)
	}
}
