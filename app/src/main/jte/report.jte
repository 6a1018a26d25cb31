@import org.brokercast.app.render.Page
@param Page page
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Brokercast report</title>
<style>$unsafe{page.style()}</style>
</head>
<body>
<h1>Brokercast report</h1>
<main>
<div class="first">
@template.sections(page.summary().subList(0, 1))
<div id="lead">
@template.sections(page.summary().subList(1, page.first()))
</div>
</div>
@if(!page.scripts().isEmpty())
<noscript><p>The charts need JavaScript.</p></noscript>
@endif
@template.sections(page.summary().subList(page.first(), page.summary().size()))
<div id="charts"></div>
@template.sections(page.appendix())
@if(!page.settings().isEmpty())
<pre>${page.settings()}</pre>
@endif
</main>
<script id="data" type="application/json">$unsafe{page.data()}</script>
@for(String script : page.scripts())
<script>$unsafe{script}</script>
@endfor
</body>
</html>
