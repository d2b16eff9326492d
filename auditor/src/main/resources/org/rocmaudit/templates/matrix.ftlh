<#-- Shows a MatrixSection. The ids and the data attributes are read by report.js. -->

<#macro filters matrix>
  <form id="filters">
    <label>Find <input id="text" type="search" aria-describedby="takes"></label>
    <label>Show <select id="severity"><option value="0">all packages<option value="2">with warnings or errors<option value="3">with errors</select></label>
    <label>Does not run on <input id="target" type="search" list="gpus" placeholder="gfx1100 or 780M"></label>
    <datalist id="gpus">
      <#-- The browser does not suggest a disabled option, but report.js understands it when it is typed. -->
      <#list matrix.gpuNames as name>
        <option value="${name.name}" data-gpus="${name.gpus?join(" ")}"<#if name.aliases != ""> data-aliases="${name.aliases}"</#if><#if !name.suggested> disabled</#if>>
      </#list>
    </datalist>
    <#if matrix.hasVerdicts>
      <label>View <select id="view"><option value="runs">runs on<option value="built">built for</select></label>
    <#else>
      <label>View <select id="view"><option value="built">built for<option value="runs">runs on</select></label>
    </#if>
    <output id="shown" aria-live="polite"></output>
    <small id="takes" class="aside">Find takes words from a package's name, source, maintainers, targets, files, rules or messages.</small>
  </form>
</#macro>

<#macro tables matrix>
  <div id="_matrix"></div>
  <@table "runs" matrix.runsOn/>
  <@table "built" matrix.builtFor/>
</#macro>

<#macro table name grid>
  <section data-view="${name}">
    <p class="legend">
      <#list grid.legend as cell>
        <span><b class="cell ${cell.style}">${cell.sign}</b> ${cell.meaning}</span>
      </#list>
    </p>
    <div class="scroll matrix" tabindex="0"><table>
      <thead><tr>
        <th>Package</th>
        <#list grid.columns as column>
          <th class="target" data-gpu="${column}"><span>${column}</span></th>
        </#list>
        <th>Findings</th>
      </tr></thead>
      <tbody>
        <#list grid.rows as row>
          <#local subject = row.subject>
          <#-- The filters read the first table's rows, and hide the other table's by their subject. -->
          <#if name == "runs">
            <tr data-subject="${subject.id}" data-level="${subject.level}" data-lacks="${subject.lacks?join(" ")}" data-text="${subject.searchText}">
          <#else>
            <tr data-subject="${subject.id}">
          </#if>
            <th><a href="${subject.link.href}" title="${subject.title}">${subject.link.text}</a></th>
            <#list row.cells as cell>
              <td class="cell ${cell.style}"<#if cell.meaning != ""> title="${cell.meaning}"</#if>>${cell.sign}</td>
            </#list>
            <td class="${subject.severity}">${subject.counts}</td>
          </tr>
        </#list>
      </tbody>
    </table></div>
  </section>
</#macro>
