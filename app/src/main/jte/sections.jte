@import java.util.List
@import org.brokercast.app.render.Page
@import org.brokercast.app.render.Table
@param List<Page.Part> parts
@for(Page.Part part : parts)
!{Table table = part.section().table();}
<section><h2>${part.section().title()}</h2>
@for(String paragraph : part.section().paragraphs())
@if(paragraph.contains("\n"))
<p>@for(String line : paragraph.lines().toList())<span class="line">${line}</span> @endfor</p>
@else
<p>${paragraph}</p>
@endif
@endfor
@if(table != null)
<div class="scroll"><table>
<tr>@for(String cell : table.rows().get(0))<th>${cell}</th>@endfor</tr>
@for(List<String> row : table.rows().subList(1, table.rows().size()))
<tr>@for(String cell : row)<td>@if(cell.contains("\n"))<pre>${cell}</pre>@else${cell}@endif</td>@endfor</tr>
@endfor
</table></div>
@endif
@if(!part.terms().isEmpty())
<small>${part.terms()}</small>
@endif
</section>
@endfor
