function [text, document, report] = gpuimg_ocr(source, varargin)
%GPUIMG_OCR Reads text.
%   TEXT = GPUIMG_OCR(SOURCE) reads an image, a file, a folder, or cells of either images or paths. A vector of
%   uint8 is a file's content. A form feed lies between pages. If only some pages fail, each gives a warning,
%   gpuimg:partial, and stays empty.
%
%   [TEXT, DOCUMENT, REPORT] = GPUIMG_OCR(SOURCE, NAME, VALUE). DOCUMENT has pages, blocks, paragraphs, lines
%   and words, each a struct with a row for each element: text, box ([X Y WIDTH HEIGHT]), confidence, and more.
%   Its regions have roles, such as 'heading', and each of its tables has rows, a cell array of texts.
%     Language           As Tesseract's, such as 'deu+fra'; see GPUIMG_LANGUAGES
%     Psm, Dpi           Tesseract's page segmentation mode, and a resolution instead of the pages' own
%     Pages              Such as 1:5 or '1-5,8,11-'
%     TessdataDir        Where the languages are
%     Variables          Tesseract's, as {'NAME=VALUE', ...}
%     Engine             'auto', 'fast' or 'tesseract'
%     StockModel         true reads with the language's own network, not gpuimg's tuned one
%     Redo               true replaces the invisible text that an earlier OCR left in a PDF
%     Output, Format     'book' and any of {'txt', 'md', 'json', 'hocr', 'tsv', 'alto', 'page', 'pdf'} write
%                        book.txt, and so on; 'book.pdf' alone writes that file.
%                        Without Output, each Format but 'pdf' becomes a field of DOCUMENT.
%     Preview            An image file to write, with the lines drawn on the pages
%     Outputs            Structs of format (also 'text-only-pdf'), target (a path, or a function of bytes)
%                        and pages (a run, or [] for all)
%     OnPage             A function that gets each page's DOCUMENT as soon as it is read
%     OnFailure          A function of (PAGE, MESSAGE) that hears of each page that fails, at once
%     FollowLists        true: a text file stands for the files that it names
%     Axes, Alpha        Such as 'yxz' for a stack of up to 4 pages; whether the last channel is opacity
%     Device, Progress   'auto', 'cpu', 'cuda:0', ...; a function of (DONE, TOTAL)
%
%   If pages go to files or to a function and no result is asked for, none is kept in memory.
[report, whole, document] = invoke('ocr', source, nargout, varargin{:});
if ischar(whole)
    text = whole;
end
end
