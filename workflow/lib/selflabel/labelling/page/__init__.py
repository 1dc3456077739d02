"""The labelling page. Its HTML, CSS and JavaScript are in workflow/report/page/."""
