document.title = "Agentco";
